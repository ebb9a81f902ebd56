// The ways in which a trip ends. Each brakes, reports and sounds. Only a numbered robot's program then runs on.
import { playSound, Sound, stopAllTasks, task, waitUntil } from "rcxc/robot";
import { IS_NUMBERED, Status } from "rcxc/robot/agv";
import { bumper, wheels } from "./body.js";
import { reportEnd } from "./dialogue.js";

/** How a numbered robot stops its tasks that drive, and brakes. */
export let stopDriving: () => void;

/** A numbered robot drives in a task, since nothing can stop the main program alone. */
export function startDriving(drive: () => void, halt: () => void): void {
  const driving = task(drive);
  stopDriving = (): void => {
    driving.stop();
    halt();
  };
  driving.start();
}

function end(status: Status, sound: Sound): void {
  if (IS_NUMBERED) stopDriving();
  else wheels.brake();
  reportEnd(status);
  playSound(sound);
  if (!IS_NUMBERED) stopAllTasks();
}

export const arrive = (): void => end(Status.Arrived, Sound.Up);

/** As a task, its code is stored once for all the places that give up. */
const givingUp = task(() => {
  if (bumper.pressed()) end(Status.Stuck, Sound.Buzz);
  else end(Status.Lost, Sound.Buzz);
});

/** It never returns. */
export function giveUp(): void {
  givingUp.start();
  waitUntil(() => false);
}
