// A burglar alarm with a light beam and a door switch. Tapping a code on the key arms and disarms it.
import { lightSensor, motor, playSound, playTone, Sound, sleep, task, timer, touchSensor, waitUntil } from "rcxc/robot";

const key = touchSensor(1);
const beam = lightSensor(2);
const door = touchSensor(3);
const bolt = motor("A");
const lamp = motor("B");
const pause = timer();

const siren = task(() => {
  lamp.forward();
  while (true) {
    playTone(900, 300);
    playTone(600, 300);
    sleep(1500);
  }
});

const watch = task(() => {
  const dim = beam.percent() - 10;
  waitUntil(() => beam.percent() < dim || door.pressed());
  siren.start();
});

/** Counts taps until there is a pause. */
function readDigit(): number {
  let taps = 0;
  waitUntil(() => key.pressed());
  do {
    if (key.pressed()) {
      taps++;
      playSound(Sound.Click);
      waitUntil(() => !key.pressed());
      pause.reset();
    }
  } while (pause.tenths() < 6);
  return taps;
}

function awaitCode(first: number, second: number): void {
  while (true) {
    if (readDigit() === first && readDigit() === second) return;
    playSound(Sound.Buzz);
  }
}

function moveBolt(chirps: number): void {
  bolt.runFor(300);
  bolt.flip();
  for (let i = 0; i < chirps; i++) {
    playTone(1200, 50);
    sleep(100);
  }
}

while (true) {
  awaitCode(1, 2);
  moveBolt(3);
  watch.start();
  awaitCode(2, 1);
  watch.stop();
  siren.stop();
  lamp.coast();
  moveBolt(2);
}
