version: 1
seconds: 30
tape:
  - { points: [[0, 0], [400, 0], [400, 400], [0, 400]], closed: true }
robots:
  - { model: kit, program: 2-square.ts, at: [0, 0, 0] }
finish: # Pass each corner in order, and stop at the first.
  checkpoints: [[400, 0], [400, 400], [0, 400]]
  at: [0, 0]
  radius: 90
  hold: 2
