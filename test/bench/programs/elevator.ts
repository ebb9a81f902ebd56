// A lift for three floors. A remote calls it by message, and a button sends it to the ground.
import {
  clearMessage,
  lightSensor,
  message,
  motor,
  playSound,
  playTone,
  Sound,
  sleep,
  task,
  touchSensor,
  waitUntil,
} from "rcxc/robot";

const BEAM = 50;
const landing = touchSensor(1);
const doorway = lightSensor(2);
const button = touchSensor(3);
const winch = motor("A");
const door = motor("B");
let floor = 1;
let wanted = 0;

const listener = task(() => {
  while (true) {
    const call = message();
    if (call !== 0) {
      clearMessage();
      if (call <= 3) wanted = call;
      else playSound(Sound.Buzz);
    }
  }
});

function serve(ms: number): void {
  playTone(784, 200);
  playTone(622, 300);
  door.forward();
  sleep(400);
  door.brake();
  sleep(ms);
  while (doorway.percent() < BEAM) {
    playSound(Sound.Click);
    sleep(600);
  }
  door.reverse();
  sleep(400);
  door.coast();
}

function travel(goal: number): void {
  while (floor !== goal) {
    if (floor < goal) {
      winch.forward(7);
      floor++;
    } else {
      winch.reverse(3);
      floor--;
    }
    waitUntil(() => !landing.pressed());
    waitUntil(() => landing.pressed());
  }
  winch.brake();
}

listener.start();
serve(200);
while (true) {
  if (button.pressed()) {
    playSound(Sound.Down);
    travel(1);
    serve(1500);
  } else if (wanted !== 0) {
    const goal = wanted;
    wanted = 0;
    travel(goal);
    serve(500);
    if (floor === 3) travel(2);
  }
}
