version: 1
cameras:
  - source: shadow.jpg
    size: [640, 480]
    corners: [[80, 400], [560, 400], [560, 80], [80, 80]]
    reference: empty.png
