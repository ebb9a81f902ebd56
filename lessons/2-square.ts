// Lesson 2: drive round a square.
import { driveBase } from "rcxc/robot/kit";

// A drive base works both motors, in millimetres and degrees.
const robot = driveBase();

for (let side = 0; side < 4; side++) {
  robot.straight(400);
  robot.turn(90); // A positive angle is to the left.
}

// Try: the robot does not end quite where it began, since one motor is a little slower. Make up for that in the turns.
