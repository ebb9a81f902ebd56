# A brick wanders through a furnished room, by a rule.
version: 1
seconds: 300
walls: [{ points: [[0, 0], [4000, 0], [4000, 3000], [0, 3000]], closed: true }]
obstacles:
  - { at: [1200, 2650], size: [1600, 700] } # sofa
  - { at: [3800, 600], size: [400, 1200] } # cupboard
  - { at: [1300, 1300], size: [700, 450] } # chest
  - { at: [2900, 2050], size: [550, 550], degrees: 30 } # armchair
  - { at: [2500, 800], radius: 180 } # pouffe
  - { at: [250, 250], radius: 200 } # plant pot
robots:
  - program: ../robot/avoid.ts
    at: [2100, 1500, 0]
    scatter: [200, 180]
    sensors:
      - { kind: range, input: 1, at: [80, 45], degrees: 35, reach: 300, resolution: 5 }
      - { kind: range, input: 2, at: [80, 0], reach: 300, resolution: 5 }
      - { kind: range, input: 3, at: [80, -45], degrees: -35, reach: 300, resolution: 5 }
