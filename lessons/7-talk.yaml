version: 1
seconds: 40
walls:
  - { points: [[800, -100], [800, 120]] }
robots:
  - { model: kit, program: 7-talk.ts, at: [0, 0, 0] }
  - { model: kit, program: 7-talk-partner.ts, at: [0, -250, 0] }
finish: { travel: 300, together: 130, hold: 3 } # Both have driven, and they stand side by side.
