// Lesson 4: follow the edge of a line with one light sensor.
import { calibratedLight, driveBase } from "rcxc/robot/kit";

const robot = driveBase();
const eye = calibratedLight(2, { line: "dark" }); // Knowing that, it keeps up when the room's light changes.

// Swing the sensor across the line. From then on the tape reads 0, and the floor reads 100.
eye.calibrate(() => {
  robot.turn(30);
  robot.turn(-60);
  robot.turn(30);
});

// Zigzag along the right edge of the tape, on one wheel at a time.
while (true) {
  if (eye.read() < 80) {
    robot.tank(120, 0); // It sees some tape, so swing right.
  } else {
    robot.tank(0, 120); // It sees only floor, so swing left.
  }
}

// Try: follow the left edge. Then let the slower wheel roll too, and see how fast it can go before the line is lost.
