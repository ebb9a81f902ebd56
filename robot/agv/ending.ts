// The ways in which a trip ends. Each brakes, reports, sounds and stops the program.
import { playSound, Sound, stopAllTasks, task, waitUntil } from "rcxc/robot";
import { Status } from "rcxc/robot/agv";
import { bumper, wheels } from "./body.js";
import { reportEnd } from "./dialogue.js";

function end(status: Status, sound: Sound): void {
  wheels.brake();
  reportEnd(status);
  playSound(sound);
  stopAllTasks();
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
