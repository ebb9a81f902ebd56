// Gives the one brick in view the AGV of a robot of a fleet, as `rcxc download --robot` does.
import type { Files } from "../../../common/files.js";
import { UserError } from "../../../common/user-error.js";
import type { JobContext } from "../../dashboard/jobs.js";
import { handshake } from "../../link/connect.js";
import { announceNumber } from "../../link/fleet/numbered-slot.js";
import type { Link } from "../../link/link.js";
import { loadNumbered } from "../../programs/load-numbered.js";
import { packagedAgvOf } from "../../setup/simulated-fleet.js";
import type { Lot } from "../../world/lot.js";

/** `robot` counts from 1. Gives a notice of how it went. */
export async function numberBrick(
  files: Files,
  link: Link,
  { robots }: Lot,
  robot: number,
  options: JobContext & { readonly slot?: number },
): Promise<string> {
  if (robot > robots.length)
    throw new UserError(`The lot has ${robots.length} robots, so none is #${robot}. Add it to the lot's robots first.`);
  const brick = await handshake(link, options.signal);
  const file = robots[robot - 1].program ?? packagedAgvOf(files);
  const slot = await brick.download(await loadNumbered(files, file, robot, { target: brick.target }), options);
  await announceNumber(link, robot, options);
  return [
    `This brick is #${robot}, with its AGV in slot ${slot}. Switch it off before you number the next.`,
    ...brick.slots.warnings.map((warning) => `After the download, ${warning}`),
  ].join(" ");
}
