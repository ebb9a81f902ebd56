// Lesson 5: follow the same edge faster, by steering only as much as is needed.
import { calibratedLight, driveBase, pid } from "rcxc/robot/kit";

const robot = driveBase();
const eye = calibratedLight(2, { line: "dark" });

eye.calibrate(() => {
  robot.turn(30);
  robot.turn(-60);
  robot.turn(30);
});

// At 80 the sensor sees mostly floor and a little tape. The error is how far the reading is from that.
// kp steers by the error, ki by the errors so far, which holds a bend, and kd by the change, which calms the swings.
const steering = pid({ target: 80, kp: 1.7, ki: 0.01, kd: 0.6, limit: 35 });

while (true) {
  // Too dark gives a positive correction, and that calls for a turn to the right.
  robot.drive(120, -steering.update(eye.read()));
}

// Try: set ki and kd to 0, and then halve and double kp. Put `floor: ordinary` in 5-pid.yaml for shadows and stains.
