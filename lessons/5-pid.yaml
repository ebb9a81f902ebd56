version: 1
seconds: 90
tape:
  - { at: [0, 0], oval: [1200, 700] }
robots:
  - { model: kit, program: 5-pid.ts, at: [-200, -350, 0] }
finish: { laps: 1 }
