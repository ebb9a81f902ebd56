# Three shuttles share random rides among cars that come and go, under one camera.
# rcxc navigate worlds/fleet.yaml guides one shift, and --runs 20 sums up twenty.
version: 1
grid: { columns: 5, rows: 4 }
places: { gate: "0,1", terminal: "4,2", hotel: "1,3", station: "3,0" }
robots:
  - { start: "0,0,E" }
  - { start: "4,3,W" }
  - { start: "0,3,S" }
cameras:
  - source: sim
randomRides: { count: 9, meanGap: 20, between: [gate, terminal, hotel, station] }
randomCars: { count: 6, meanGap: 30, stay: [20, 40] }
