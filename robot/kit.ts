// Parts for a robot with two driven wheels. They are ordinary robot code, so a program pays only for what it uses.
export { type Behaviour, behaviours } from "./kit/behaviours.js";
export { type CalibratedLight, type CalibratedLightOptions, calibratedLight } from "./kit/calibrated-light.js";
export { type DriveBase, type DriveBaseOptions, driveBase } from "./kit/drive-base.js";
export { type Mailbox, type MailboxOptions, mailbox } from "./kit/mailbox.js";
export { type Pid, type PidOptions, pid } from "./kit/pid.js";
