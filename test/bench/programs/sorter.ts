// A brick sorter: a belt brings each brick under the sensor, and a turntable puts the right bin below the pusher.
import {
  datalog,
  lightSensor,
  motor,
  playSound,
  playTone,
  Sound,
  sleep,
  task,
  touchSensor,
  waitUntil,
} from "rcxc/robot";

const notch = touchSensor(1);
const eye = lightSensor(2);
const button = touchSensor(3);
const belt = motor("A");
const table = motor("B");
const pusher = motor("C");
const log = datalog(20);
let sorted = 0;

function measure(): number {
  let sum = 0;
  for (let i = 0; i < 4; i++) {
    sum += eye.percent();
    sleep(20);
  }
  return Math.trunc(sum / 4);
}

function turnTable(notches: number): void {
  table.run();
  for (let i = 0; i < notches; i++) {
    waitUntil(() => notch.pressed());
    waitUntil(() => !notch.pressed());
  }
  table.brake();
}

function drop(bin: number): void {
  table.setDirection("forward");
  turnTable(bin);
  pusher.forward();
  sleep(200);
  pusher.reverse();
  sleep(200);
  pusher.coast();
  table.setDirection("reverse");
  turnTable(bin);
  sorted++;
}

const reporter = task(() => {
  while (true) {
    waitUntil(() => button.pressed());
    const count = sorted;
    for (let i = 0; i < count; i++) {
      playTone(660, 50);
      sleep(150);
    }
    waitUntil(() => !button.pressed());
  }
});

const empty = measure() + 5;
reporter.start();
while (true) {
  belt.forward(3);
  waitUntil(() => eye.percent() > empty);
  belt.brake();
  const shade = measure();
  log.add(shade);
  if (shade > 70) {
    playSound(Sound.Up);
    drop(1);
  } else if (shade > 55) {
    playSound(Sound.Beep);
    drop(2);
  } else if (shade > 40) {
    playSound(Sound.Down);
    drop(3);
  } else {
    playSound(Sound.Buzz);
    belt.reverse(7);
    while (measure() > empty) {}
  }
}
