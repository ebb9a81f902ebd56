// Lesson 3: find the way along a passage by bumping into its walls.
import { touchSensor } from "rcxc/robot";
import { behaviours, driveBase } from "rcxc/robot/kit";

const robot = driveBase();
const leftBumper = touchSensor(1);
const rightBumper = touchSensor(3);

function backOff(degrees: number): void {
  robot.straight(-60);
  robot.turn(degrees);
}

// The first behaviour that wants to run gets the robot. The last has no `when`, so it runs when no other does.
behaviours(robot, [
  { when: () => leftBumper.pressed(), run: () => backOff(-50) },
  { when: () => rightBumper.pressed(), run: () => backOff(35) },
  { run: () => robot.drive(120) },
]);

// Try: turn by the same angle both ways, and see how the robot gets on in a corner.
