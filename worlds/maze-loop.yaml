# A line maze whose goal is inside a loop. The plain left-hand rule would go round the outside for ever.
version: 1
seconds: 3600
tape:
  - points: [[0, 0], [250, 0]]
  - { points: [[250, 0], [750, 0], [750, 500], [250, 500]], closed: true }
  - points: [[250, 250], [750, 250]]
  - points: [[500, 0], [500, 500]]
  - { points: [[495, 250], [505, 250]], width: 120 } # the goal
finish: { at: [500, 250], radius: 100, hold: 5 }
robots:
  - program: ../robot/maze.ts
    at: [0, 0, 0]
    scatter: [4, 4]
    sensors:
      - { kind: light, input: 1, at: [60, 16] }
      - { kind: light, input: 2, at: [60, 0] }
      - { kind: light, input: 3, at: [60, -16] }
