version: 1
seconds: 120
tape: # The ring's border.
  - { at: [0, 0], radius: 375, width: 50 }
robots:
  - { model: kit, program: 6-sumo.ts, at: [-200, 0, 90] }
  - { model: kit, at: [150, 0, 0], grams: 400 } # With no program, it stands still.
finish: { inside: { at: [0, 0], radius: 400 }, pushOut: robots }
