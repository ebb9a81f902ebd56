version: 1
seconds: 90
walls: # A passage that bends to the right.
  - { points: [[0, 0], [700, 0], [700, -900], [1200, -900], [1200, 500], [0, 500]], closed: true }
robots:
  - { model: kit, program: 3-bump.ts, at: [150, 250, 15] }
finish: { at: [950, -700], radius: 250 }
