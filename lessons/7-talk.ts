// Lesson 7: two bricks talk. This one measures the way to a wall, and tells 7-talk-partner.ts how far it is.
import { playSound, Sound, timer, touchSensor, waitUntil } from "rcxc/robot";
import { driveBase, mailbox } from "rcxc/robot/kit";

const SPEED = 120; // This is in millimetres a second.

const robot = driveBase();
const leftBumper = touchSensor(1);
const rightBumper = touchSensor(3);
const partner = mailbox();

const clock = timer();
robot.drive(SPEED);
waitUntil(() => leftBumper.pressed() || rightBumper.pressed());
const millimetres = (clock.tenths() * SPEED) / 10;
robot.brake();

// `send` repeats itself until the other brick answers, and says whether it did.
const hasArrived = partner.send(millimetres);
playSound(hasArrived ? Sound.Up : Sound.Buzz);

// Try: move the wall in 7-talk.yaml. Then have the partner send a number back once it is there.
