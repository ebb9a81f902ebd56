import { datalog, lightSensor, motor, touchSensor } from "rcxc/robot";

enum State {
  Follow,
  Cross,
  BackUp,
  Leave,
}

const DARK = 780;
const lineEye = lightSensor(1);
const bumper = touchSensor(2);
const crossEye = lightSensor(3);
const left = motor("B");
const right = motor("C");
const wheels = motor("B", "C");
const log = datalog(20);

let state: State = State.Follow;
let crossings = 0;

while (true) {
  switch (state) {
    case State.Follow:
      if (bumper.pressed()) state = State.BackUp;
      else if (crossEye.raw() > DARK) state = State.Cross;
      else if (lineEye.raw() > DARK) {
        left.forward();
        right.brake();
      } else {
        left.brake();
        right.forward();
      }
      break;
    case State.Cross:
      log.add(++crossings);
      wheels.forward();
      state = State.Leave;
      break;
    case State.Leave:
      if (crossEye.raw() <= DARK) state = State.Follow;
      break;
    case State.BackUp:
      wheels.reverse();
      if (!bumper.pressed()) state = State.Follow;
      break;
  }
}
