// Lesson 1: drive into the circle, and stop there.
import { motor, sleep } from "rcxc/robot";

// The left motor is on output A, and the right one is on C.
const wheels = motor("A", "C");

wheels.forward();
sleep(4000); // The motors run on while the program waits for 4000 milliseconds.
wheels.brake();

// Try: move the finish in 1-motor.yaml, and work out the new time. The robot covers about 120 mm in a second.
