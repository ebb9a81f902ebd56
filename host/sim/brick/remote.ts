import { OUTPUT_NAMES, OutputDirection, OutputMode, SLOT_COUNT } from "../../../compiler/bytecode/machine.js";
import { RemoteButton as Button, REMOTE_TIMEOUT_MS } from "../../protocol/remote.js";
import type { Machine } from "./machine.js";

const MESSAGE_BUTTONS = 3;

/** LEGO's remote control. Motor buttons act while they are held, the others once for each press. */
export class Remote {
  private held: number = 0;
  /** The buttons that have been down since all were last released. A timeout does not clear them. */
  private latched: number = 0;
  private releaseMs: number = 0;

  receive(machine: Machine, buttons: number): void {
    this.holdMotorButtons(machine, buttons);
    const pressed = (bit: number): boolean => (buttons & ~this.latched & (1 << bit)) !== 0;
    for (let index = 0; index < MESSAGE_BUTTONS; index++) {
      if (pressed(Button.message + index)) machine.receiveMessage(index + 1);
    }
    for (let slot = 0; slot < SLOT_COUNT; slot++) if (pressed(Button.program + slot)) machine.selectSlot(slot, true);
    if (pressed(Button.stop)) machine.stopAndBrake();
    if (pressed(Button.sound)) machine.play({ kind: "sound", sound: 1 });
    this.latched = buttons === 0 ? 0 : this.latched | buttons;
    this.releaseMs = machine.nowMs + REMOTE_TIMEOUT_MS;
  }

  update(machine: Machine): void {
    if (this.held !== 0 && machine.nowMs >= this.releaseMs) this.holdMotorButtons(machine, 0);
  }

  private holdMotorButtons(machine: Machine, buttons: number): void {
    const pressed = (bit: number): boolean => (buttons & ~this.held & (1 << bit)) !== 0;
    const released = (bit: number): boolean => (~buttons & this.held & (1 << bit)) !== 0;
    for (let index = 0; index < OUTPUT_NAMES.length; index++) {
      const forward = Button.forward + index;
      const reverse = Button.reverse + index;
      if (released(forward) || released(reverse)) machine.setOutputs(1 << index, OutputMode.brake);
      if (!pressed(forward) && !pressed(reverse)) continue;
      machine.changeOutputs(1 << index, (output) => {
        output.own.setDirection(pressed(forward) ? OutputDirection.forward : OutputDirection.reverse);
        output.setMode(OutputMode.on);
      });
    }
    this.held = buttons;
  }
}
