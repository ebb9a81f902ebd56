// A line follower with one sensor, which sweeps ever wider for a line that it has lost.
import { lightSensor, motor, playSound, playTone, Sound, sleep, task, timer, touchSensor, waitUntil } from "rcxc/robot";

const LINE = 35;
const bumper = touchSensor(1);
const eye = lightSensor(2);
const left = motor("A");
const right = motor("C");
const wheels = motor("A", "C");
const clock = timer();
let turnsLeft = true;

function sweep(tenths: number): boolean {
  if (turnsLeft) {
    left.reverse();
    right.forward();
  } else {
    left.forward();
    right.reverse();
  }
  clock.reset();
  while (clock.tenths() < tenths) {
    if (eye.percent() < LINE) return true;
  }
  turnsLeft = !turnsLeft;
  return false;
}

function complain(times: number): void {
  wheels.brake();
  for (let i = 0; i < times; i++) {
    playTone(440, 100);
    playTone(330, 100);
    sleep(300);
  }
}

const follow = task(() => {
  while (true) {
    wheels.forward(7);
    waitUntil(() => eye.percent() >= LINE);
    wheels.setPower(4);
    if (sweep(3)) continue;
    if (sweep(6)) continue;
    if (sweep(12)) continue;
    complain(1);
    wheels.reverse();
    sleep(500);
    if (sweep(20)) continue;
    complain(3);
    waitUntil(() => eye.percent() < LINE);
  }
});

while (true) {
  follow.start();
  waitUntil(() => bumper.pressed());
  follow.stop();
  complain(2);
  waitUntil(() => !bumper.pressed());
  playSound(Sound.Up);
}
