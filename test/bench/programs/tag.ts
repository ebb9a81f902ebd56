// Tag for two robots. The one that bumps the other says so by infrared, and waits to hear that it counted.
import {
  clearMessage,
  lightSensor,
  message,
  motor,
  playSound,
  playTone,
  Sound,
  sendMessage,
  sleep,
  task,
  touchSensor,
} from "rcxc/robot";

const TAGGED = 1;
const HEARD = 2;
const WON = 3;
const BORDER = 30;
const bumper = touchSensor(1);
const eye = lightSensor(2);
const left = motor("A");
const wheels = motor("A", "C");
let score = 0;

function retreat(ms: number): void {
  wheels.reverse();
  sleep(400);
  left.forward();
  sleep(ms);
  wheels.forward();
}

const roam = task(() => {
  wheels.forward();
  while (true) {
    if (eye.percent() < BORDER) retreat(600);
  }
});

function tell(news: number): boolean {
  clearMessage();
  for (let tries = 0; tries < 3; tries++) {
    sendMessage(news);
    sleep(400);
    if (message() === HEARD) return true;
  }
  playSound(Sound.Buzz);
  return false;
}

function freeze(beeps: number): void {
  roam.stop();
  wheels.brake();
  sendMessage(HEARD);
  for (let i = 0; i < beeps; i++) {
    playTone(220, 200);
    sleep(500);
  }
  clearMessage();
}

roam.start();
while (score < 2) {
  if (bumper.pressed()) {
    roam.stop();
    wheels.brake();
    if (tell(TAGGED)) {
      score++;
      playSound(Sound.Up);
    }
    retreat(300);
    roam.start();
  } else if (message() === TAGGED) {
    freeze(2);
    roam.start();
  } else if (message() === WON) {
    freeze(5);
    score = 0;
    roam.start();
  }
}
roam.stop();
wheels.coast();
while (!tell(WON)) sleep(1000);
playSound(Sound.FastUp);
