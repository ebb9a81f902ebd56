// Lesson 7: this brick has no wall to find. It waits to be told how far to go, and parks beside the other.
import { driveBase, mailbox } from "rcxc/robot/kit";

const robot = driveBase();
const scout = mailbox();

robot.straight(scout.receive());
