# Lengths are in millimetres. The robot starts at 0,0, facing east.
version: 1
seconds: 15
tape:
  - { at: [480, 0], radius: 80 }
robots:
  - { model: kit, program: 1-motor.ts, at: [0, 0, 0] }
finish: { at: [480, 0], radius: 80, hold: 2 } # It has to stay there for 2 seconds.
