// A motor's power hardly changes its speed, because it coasts between the firmware's pulses. Braking between pulses
// makes the speed follow the share of the time for which the motor is on.
import { type Motor, motor, type Output, task } from "rcxc/robot";

/** What a wheel loses to friction in a pause, as a share of its top speed. It is fitted to the simulator's motors. */
const FRICTION = 0.06;

/** Two wheels. Speeds are whole mm/s, no further from 0 than the top speed. */
export interface Wheels {
  setSpeeds(left: number, right: number): void;
  /** Starts both at the same moment, from a brake, each in the direction of its sign. It needs no task. */
  runAtFullPower(left: number, right: number): void;
  brake(): void;
}

function pulse(wheel: Motor, topSpeed: number, wanted: () => number): void {
  // This is how far the wheel has fallen behind.
  let owed = 0;
  wheel.setPower(7);
  while (true) {
    const speed = wanted();
    if (speed > 0) {
      wheel.setDirection("forward");
      owed += speed;
    } else if (speed < 0) {
      wheel.setDirection("reverse");
      owed -= speed;
    } else {
      owed = 0;
    }
    // Both ways take about as many instructions, so a pulse is about as long as a pause.
    if (owed > 0) {
      wheel.run();
      owed -= topSpeed;
    } else {
      wheel.brake();
      owed += Math.round(topSpeed * FRICTION);
    }
  }
}

export function pulsedWheels(leftOutput: Output, rightOutput: Output, topSpeed: number): Wheels {
  const both = motor(leftOutput, rightOutput);
  let leftSpeed = 0;
  let rightSpeed = 0;
  const leftPulses = task(() => pulse(motor(leftOutput), topSpeed, () => leftSpeed));
  const rightPulses = task(() => pulse(motor(rightOutput), topSpeed, () => rightSpeed));
  // This is true only while both tasks run, even if the caller is stopped half way through a change.
  let isPulsing = false;

  return {
    setSpeeds(left, right) {
      leftSpeed = left;
      rightSpeed = right;
      if (isPulsing) return;
      leftPulses.start();
      rightPulses.start();
      isPulsing = true;
    },
    runAtFullPower(left, right) {
      motor(leftOutput).setDirection(left < 0 ? "reverse" : "forward");
      motor(rightOutput).setDirection(right < 0 ? "reverse" : "forward");
      both.run(7);
    },
    brake() {
      isPulsing = false;
      leftPulses.stop();
      rightPulses.stop();
      both.brake();
    },
  };
}
