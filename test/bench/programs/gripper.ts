// A robot that drives out to a can, grips it, carries it back over the stripes on the floor, and sets it down.
import { lightSensor, motor, playSound, playTone, Sound, sleep, task, timer, touchSensor, waitUntil } from "rcxc/robot";

const STRIPE = 35;
const feeler = touchSensor(1);
const eye = lightSensor(2);
const limit = touchSensor(3);
const left = motor("A");
const claw = motor("B");
const wheels = motor("A", "C");
const clock = timer();

const hum = task(() => {
  while (true) {
    playTone(262, 100);
    sleep(3000);
  }
});

/** Runs the claw until its switch closes, and gives up if it jams. */
function workClaw(power: number): void {
  claw.run(power);
  clock.reset();
  while (!limit.pressed()) {
    if (clock.tenths() > 15) {
      playSound(Sound.Buzz);
      break;
    }
  }
  claw.brake();
  claw.flip();
  sleep(300);
}

function cross(stripes: number): void {
  wheels.forward();
  for (let i = 0; i < stripes; i++) {
    waitUntil(() => eye.percent() < STRIPE);
    playSound(Sound.Click);
    waitUntil(() => eye.percent() > STRIPE + 5);
  }
  wheels.brake();
}

function turnRound(): void {
  wheels.reverse();
  sleep(300);
  left.forward();
  sleep(500);
  waitUntil(() => eye.percent() < STRIPE);
  wheels.brake();
}

workClaw(3);
for (let cans = 0; cans < 2; cans++) {
  cross(2);
  wheels.forward(2);
  waitUntil(() => feeler.pressed());
  wheels.brake();
  workClaw(7);
  wheels.setPower(7);
  hum.start();
  turnRound();
  cross(3);
  hum.stop();
  workClaw(3);
  turnRound();
}
cross(1);
playSound(Sound.FastUp);
