# A line maze with no loop. The robot explores it, drives home, and runs it again with no dead end.
version: 1
seconds: 300
tape:
  - points: [[0, 0], [1250, 0]]
  - points: [[250, 0], [250, 750], [0, 750]]
  - points: [[0, 250], [500, 250]]
  - points: [[0, 250], [0, 500]]
  - points: [[750, 0], [750, 750], [500, 750], [500, 500]]
  - points: [[750, 500], [1250, 500]]
  - points: [[1000, 250], [1000, 750], [1250, 750]]
  - { points: [[1000, 190], [1000, 180]], width: 120 } # the goal
# It stays on the goal only after its second run.
finish: { at: [1000, 250], radius: 60, hold: 5 }
robots:
  - program: ../robot/maze.ts
    at: [0, 0, 0]
    scatter: [4, 4]
    sensors:
      - { kind: light, input: 1, at: [60, 16] }
      - { kind: light, input: 2, at: [60, 0] }
      - { kind: light, input: 3, at: [60, -16] }
