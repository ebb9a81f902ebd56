// The same on a brick, which also sends a message about once a second.
import { motor, random, rangeSensor, sendMessage, sleep, task } from "rcxc/robot";

task(() => {
  while (true) {
    sleep(500 + 10 * random(100));
    sendMessage(1);
  }
}).start();

const [left, middle, right] = [rangeSensor(1), rangeSensor(2), rangeSensor(3)];
motor("C").forward();
while (true) {
  if (left.millimetres() > 100 && middle.millimetres() > 100 && right.millimetres() > 100) motor("B").forward();
  else motor("B").reverse();
}
