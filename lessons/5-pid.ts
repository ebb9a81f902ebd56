// Lesson 5: follow the same edge faster, by steering only as much as is needed.
import { calibratedLight, driveBase, pid } from "rcxc/robot/kit";

const robot = driveBase();
const eye = calibratedLight(2, { adapt: true });

eye.calibrate(() => {
  robot.turn(30);
  robot.turn(-60);
  robot.turn(30);
});

// On the very edge, the sensor sees half tape and half floor, and reads 50. The error is how far it is from that.
// kp steers by the error, ki by the errors so far, which holds a bend, and kd by the change, which calms the swings.
const steering = pid({ target: 50, kp: 0.8, ki: 0.05, kd: 0.5, limit: 60 });

while (true) {
  // Too dark gives a positive correction, and that calls for a turn to the right.
  robot.drive(120, -steering.update(eye.read()));
}

// Try: set ki and kd to 0, and then halve and double kp. Put `floor: ordinary` in 5-pid.yaml for shadows and stains.
