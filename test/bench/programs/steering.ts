// A car with a steering motor. It learns the floor and the tape, follows the tape's edge, and backs round obstacles.
import { lightSensor, motor, playSound, Sound, sleep, task, touchSensor, waitUntil } from "rcxc/robot";

const button = touchSensor(1);
const eye = lightSensor(2);
const bumper = touchSensor(3);
const engine = motor("A");
const rack = motor("C");
let angle = 0;

function sample(): number {
  waitUntil(() => button.pressed());
  let sum = 0;
  for (let i = 0; i < 5; i++) sum += eye.percent();
  playSound(Sound.Beep);
  waitUntil(() => !button.pressed());
  return Math.trunc(sum / 5);
}

function steer(goal: number): void {
  while (angle !== goal) {
    if (angle < goal) {
      rack.forward();
      angle++;
    } else {
      rack.reverse();
      angle--;
    }
    sleep(100);
  }
  rack.brake();
}

function manoeuvre(goal: number, ms: number): void {
  steer(goal);
  engine.runFor(ms);
  engine.flip();
}

const bright = sample();
const dark = sample();
const margin = Math.trunc((bright - dark) / 3);
const upper = bright - margin;
const lower = dark + margin;

const follow = task(() => {
  engine.forward(4);
  while (true) {
    const level = eye.percent();
    if (level > upper) steer(2);
    else if (level < lower) steer(-2);
    else steer(0);
  }
});

while (true) {
  follow.start();
  waitUntil(() => bumper.pressed());
  follow.stop();
  engine.brake();
  playSound(Sound.Down);
  engine.setDirection("reverse");
  manoeuvre(3, 600);
  manoeuvre(-3, 400);
  manoeuvre(0, 200);
}
