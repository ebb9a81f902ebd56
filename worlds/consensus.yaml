# Six bricks in a bent row. Each hears only the one before it and the one after it.
version: 1
seconds: 120
tape: []
infrared: { range: 900 }
finish: { agree: value, within: 1, hold: 5 }
robots:
  - { program: ../robot/consensus.ts, at: [0, 0, 90], shared: { value: [1, 255] } }
  - { program: ../robot/consensus.ts, at: [100, 700, 60], shared: { value: [1, 255] } }
  - { program: ../robot/consensus.ts, at: [650, 1150, 20], shared: { value: [1, 255] } }
  - { program: ../robot/consensus.ts, at: [1350, 1150, -20], shared: { value: [1, 255] } }
  - { program: ../robot/consensus.ts, at: [1900, 700, -60], shared: { value: [1, 255] } }
  - { program: ../robot/consensus.ts, at: [2000, 0, -90], shared: { value: [1, 255] } }
