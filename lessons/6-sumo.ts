// Lesson 6: push the other robot out of the ring, and stay in it yourself.
import { touchSensor } from "rcxc/robot";
import { behaviours, calibratedLight, driveBase } from "rcxc/robot/kit";

const robot = driveBase();
const eye = calibratedLight(2); // The floor that it starts on reads 100, and the ring's black border about 0.
const leftBumper = touchSensor(1);
const rightBumper = touchSensor(3);

function retreat(): void {
  robot.straight(-120);
  robot.turn(130);
}

// Staying in the ring comes first. Next, a bumper that is pressed alone steers toward the other robot.
behaviours(robot, [
  { when: () => eye.read() < 30, run: retreat },
  { when: () => leftBumper.pressed() && !rightBumper.pressed(), run: () => robot.tank(80, 120) },
  { when: () => rightBumper.pressed() && !leftBumper.pressed(), run: () => robot.tank(120, 80) },
  { run: () => robot.drive(120) },
]);

// Try: give the second robot in 6-sumo.yaml a program too, such as a friend's.
