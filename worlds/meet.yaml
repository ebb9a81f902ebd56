# Six robots among obstacles, each with a ring of 36 range sensors. At first each hears only its nearest neighbours.
version: 1
seconds: 180
walls: [{ points: [[0, 0], [3000, 0], [3000, 2000], [0, 2000]], closed: true }]
obstacles:
  - { at: [720, 850], radius: 110 }
  - { at: [2280, 850], size: [260, 140], degrees: 50 }
  - { at: [1500, 1720], size: [120, 260] }
  - { at: [1150, 450], size: [300, 120], degrees: -20 }
  - { at: [1900, 400], radius: 90 }
infrared: { range: 900 }
finish: { together: 300, hold: 5 }
robots:
  - controller: meet.ts
    at: [450, 400]
    scatter: [70, 180]
    body: { radius: 60 }
    sensors: [{ kind: range, ring: 36, reach: 300, resolution: 5 }]
  - controller: meet.ts
    at: [520, 1120]
    scatter: [70, 180]
    body: { radius: 60 }
    sensors: [{ kind: range, ring: 36, reach: 300, resolution: 5 }]
  - controller: meet.ts
    at: [1130, 1520]
    scatter: [70, 180]
    body: { radius: 60 }
    sensors: [{ kind: range, ring: 36, reach: 300, resolution: 5 }]
  - controller: meet.ts
    at: [1870, 1520]
    scatter: [70, 180]
    body: { radius: 60 }
    sensors: [{ kind: range, ring: 36, reach: 300, resolution: 5 }]
  - controller: meet.ts
    at: [2480, 1120]
    scatter: [70, 180]
    body: { radius: 60 }
    sensors: [{ kind: range, ring: 36, reach: 300, resolution: 5 }]
  - controller: meet.ts
    at: [2550, 400]
    scatter: [70, 180]
    body: { radius: 60 }
    sensors: [{ kind: range, ring: 36, reach: 300, resolution: 5 }]
