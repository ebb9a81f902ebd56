// A bumper car that backs away from walls and table edges, and wriggles out of corners.
import { lightSensor, motor, playSound, playTone, Sound, sleep, task, timer, touchSensor } from "rcxc/robot";

const EDGE = 30;
const leftBumper = touchSensor(1);
const eye = lightSensor(2);
const rightBumper = touchSensor(3);
const left = motor("A");
const right = motor("C");
const wheels = motor("A", "C");
const sinceHit = timer();
let hits = 0;

const beeper = task(() => {
  while (true) {
    playTone(880, 100);
    sleep(400);
  }
});

const forgetter = task(() => {
  while (true) {
    if (sinceHit.tenths() > 40) hits = 0;
  }
});

function backUp(ms: number): void {
  beeper.start();
  wheels.reverse(4);
  while (leftBumper.pressed() || rightBumper.pressed() || eye.percent() < EDGE) {}
  sleep(ms);
  wheels.brake();
  beeper.stop();
  wheels.setPower(7);
  hits++;
  sinceHit.reset();
}

function wriggle(times: number): void {
  for (let i = 0; i < times; i++) {
    left.forward();
    right.reverse();
    sleep(150);
    wheels.flip();
    sleep(150);
  }
  wheels.brake();
}

forgetter.start();
wriggle(2);
while (true) {
  wheels.forward();
  if (leftBumper.pressed()) {
    backUp(300);
    left.forward();
    right.reverse();
    sleep(400);
  } else if (rightBumper.pressed()) {
    backUp(300);
    left.reverse();
    right.forward();
    sleep(400);
  } else if (eye.percent() < EDGE) {
    playSound(Sound.Down);
    backUp(700);
    left.forward();
    right.reverse();
    sleep(900);
  }
  if (hits > 2) {
    playSound(Sound.Buzz);
    wriggle(3);
    backUp(600);
    hits = 0;
  }
}
