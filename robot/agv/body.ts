// How the robot is wired.
import { lightSensor, motor, touchSensor } from "rcxc/robot";

export const leftEye = lightSensor(1);
export const bumper = touchSensor(2);
export const rightEye = lightSensor(3);
export const leftWheel = motor("B");
export const rightWheel = motor("C");
export const wheels = motor("B", "C");
