// Subsumption: each behaviour posts a wish, and the arbiter gives the motors to the most urgent.
import { lightSensor, motor, playSound, Sound, sleep, task, touchSensor, waitUntil } from "rcxc/robot";

enum Move {
  None,
  Forward,
  Reverse,
  Left,
  Right,
  Stop,
}

const leftBumper = touchSensor(1);
const eye = lightSensor(2);
const rightBumper = touchSensor(3);
const left = motor("A");
const right = motor("C");
const wheels = motor("A", "C");
let escapeWish: Move = Move.None;
let seekWish: Move = Move.None;
let restWish: Move = Move.None;

function evade(turn: Move, ms: number): void {
  playSound(Sound.Click);
  escapeWish = Move.Reverse;
  waitUntil(() => !leftBumper.pressed() && !rightBumper.pressed());
  sleep(300);
  escapeWish = turn;
  sleep(ms);
  escapeWish = Move.None;
}

const escaper = task(() => {
  while (true) {
    if (leftBumper.pressed()) evade(Move.Right, 400);
    if (rightBumper.pressed()) evade(Move.Left, 600);
  }
});

function look(turn: Move, glances: number): void {
  seekWish = turn;
  for (let i = 0; i < glances && eye.percent() < 35; i++) sleep(200);
  seekWish = Move.None;
}

const seeker = task(() => {
  while (true) {
    waitUntil(() => eye.percent() < 35);
    look(Move.Left, 3);
    look(Move.Right, 6);
    look(Move.Reverse, 10);
  }
});

const rester = task(() => {
  while (true) {
    waitUntil(() => eye.percent() > 70);
    restWish = Move.Stop;
    playSound(Sound.Up);
    waitUntil(() => eye.percent() < 60);
    restWish = Move.None;
  }
});

function drive(move: Move): void {
  switch (move) {
    case Move.Forward:
      wheels.forward();
      break;
    case Move.Reverse:
      wheels.reverse();
      break;
    case Move.Left:
      left.reverse();
      right.forward();
      break;
    case Move.Right:
      left.forward();
      right.reverse();
      break;
    default:
      wheels.brake();
  }
}

escaper.start();
seeker.start();
rester.start();
while (true) {
  let move: Move = escapeWish;
  if (move === Move.None) move = restWish;
  if (move === Move.None) move = seekWish;
  if (move === Move.None) move = Move.Forward;
  drive(move);
}
