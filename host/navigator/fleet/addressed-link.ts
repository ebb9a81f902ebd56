// The way to one robot of a fleet. Each poll carries the order, and the answer has no room to say which one was obeyed.
// So only one action is ever outstanding, and another is sent only once that is known to be void.
import { UserError } from "../../../common/user-error.js";
import { Action, type Report, Status } from "../../../robot/agv-protocol.js";
import type { Fleet, Order } from "../../link/fleet/fleet.js";
import { NoReplyError } from "../../link/problems.js";
import type { RobotLink } from "../robot-link.js";

/** The first answer may be a late one to an earlier poll. At the second, the robot may have read its order and not reported. */
const POLLS_TO_WITHDRAW = 3;

export class AddressedLink implements RobotLink {
  /** A poll is tried once, and a few in a row may be lost. */
  readonly usualSilenceMs: number = 4000;
  private stop: number = 0;
  private lastAction: Action = Action.SelfCheck;
  private wanted: Action = Action.None;
  /** The robot may have it, and may obey it at any moment. */
  private outstanding: Action = Action.None;
  private withdrawals: number = 0;
  /** It still reports its last arrival, and waits for an order. */
  private isResting: boolean = false;

  constructor(
    private readonly fleet: Fleet,
    private readonly robot: number,
    private readonly signal: AbortSignal,
  ) {}

  /** The robot has no order that it could obey. */
  get isClear(): boolean {
    return this.outstanding === Action.None && this.wanted === Action.None;
  }

  now(): number {
    return this.fleet.now();
  }

  async read(): Promise<Report> {
    if (this.outstanding === Action.None) this.outstanding = this.wanted;
    const isWithdrawing = this.wanted !== this.outstanding;
    if (!isWithdrawing) this.withdrawals = 0;
    const order = { stop: this.stop, action: isWithdrawing ? Action.None : this.outstanding };
    const answer = await this.fleet.poll(this.robot, order, { signal: this.signal });
    if (answer.kind === "silence")
      throw new NoReplyError("noBrick", "It no longer answers. Is it switched on, and in view of the tower?");
    if (answer.kind === "reset") throw new UserError("Its program was started again, so its place is not known.");
    if (answer.stop !== this.stop) this.advance(answer.stop);
    else if (isWithdrawing && ++this.withdrawals === POLLS_TO_WITHDRAW) this.outstanding = Action.None;
    if (order.action === Action.Finish) this.isResting = false;
    const status = this.isResting && answer.status === Status.Arrived ? Status.Waiting : answer.status;
    return { stop: this.stop, lastAction: this.lastAction, status };
  }

  async write({ stop, action }: Order): Promise<void> {
    if (stop === this.stop) this.wanted = action;
  }

  /** The muster has sent the settings. */
  async configure(): Promise<boolean> {
    return false;
  }

  async resume(): Promise<number> {
    this.wanted = this.outstanding = Action.None;
    this.isResting = true;
    return this.stop;
  }

  /** For a robot that is taken out of the shift. It gives up after a few tries. */
  async withdraw(): Promise<void> {
    this.wanted = Action.None;
    for (let tries = 0; tries < 3 * POLLS_TO_WITHDRAW && !this.isClear; tries++)
      await this.read().catch(() => undefined);
  }

  private advance(stop: number): void {
    this.stop = stop;
    this.lastAction = this.outstanding;
    this.wanted = this.outstanding = Action.None;
    this.isResting = false;
  }
}
