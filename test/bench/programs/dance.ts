import { motor, playSound, Sound, sleep } from "rcxc/robot";

const left = motor("B");
const right = motor("C");
const wheels = motor("B", "C");

function drive(power: number, ms: number): void {
  wheels.forward(power);
  sleep(ms);
  wheels.brake();
  sleep(100);
}

function spin(ms: number): void {
  wheels.setPower(7);
  left.forward();
  right.reverse();
  sleep(ms);
  wheels.brake();
  playSound(Sound.Click);
  sleep(100);
}

drive(7, 500);
spin(200);
drive(3, 300);
spin(400);
drive(5, 200);
spin(200);
for (let i = 0; i < 3; i++) {
  drive(7, 100);
  spin(100);
}
drive(2, 600);
spin(800);
playSound(Sound.Up);
