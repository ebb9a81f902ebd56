// A turret that scans for the brightest lamp, coarsely and then finely, and fires at it.
import { datalog, lightSensor, motor, playSound, Sound, sleep, task, touchSensor, waitUntil } from "rcxc/robot";

const home = touchSensor(1);
const eye = lightSensor(2);
const trigger = touchSensor(3);
const turret = motor("A");
const lamp = motor("B");
const gun = motor("C");
const log = datalog(60);
let brightest = 0;

const blinker = task(() => {
  while (true) {
    lamp.run();
    sleep(2000);
    lamp.brake();
    sleep(2000);
  }
});

function goHome(): void {
  turret.reverse(7);
  waitUntil(() => home.pressed());
  turret.forward(2);
  waitUntil(() => !home.pressed());
  turret.brake();
}

/** Ends facing the brightest of the steps. */
function scan(steps: number, ms: number): void {
  let back = 0;
  brightest = 0;
  turret.setDirection("forward");
  for (let i = 0; i < steps; i++) {
    turret.runFor(ms);
    sleep(200);
    const level = eye.percent();
    log.add(level);
    back++;
    if (level > brightest) {
      brightest = level;
      back = 0;
    }
  }
  turret.setDirection("reverse");
  for (let i = 0; i < back + 1; i++) turret.runFor(ms);
}

while (true) {
  goHome();
  waitUntil(() => trigger.pressed());
  blinker.start();
  scan(6, 300);
  if (brightest > 50) {
    playSound(Sound.Beep);
    scan(4, 100);
    if (brightest < 70) scan(3, 50);
    gun.runFor(500);
  } else playSound(Sound.Buzz);
  blinker.stop();
  lamp.brake();
  if (trigger.pressed()) {
    goHome();
    scan(2, 600);
  }
}
