import { once } from "node:events";
import { type Command, Option } from "commander";
import { UserError } from "../../common/user-error.js";
import { builtFiles } from "../../host/node/dashboard/local-server.js";
import { exportStudio } from "../../host/node/studio/export.js";
import { ProjectFolder } from "../../host/node/studio/project-folder.js";
import { serveStudio } from "../../host/node/studio/server.js";
import { interruptSignal } from "../interrupt.js";
import { example, jsonOption, type SharedFlags, uiPortOption } from "../options.js";
import { printResult } from "../output.js";

type Flags = SharedFlags & { readonly export?: string };

export function define(command: Command): void {
  command
    .description("write, simulate and download a folder's programs in a browser, until Ctrl-C")
    .argument("[folder]", "the project (default: the current folder)")
    .addOption(new Option("--export <folder>", "write the studio as files for any web server").conflicts("uiPort"))
    .addOption(uiPortOption())
    .addOption(jsonOption())
    .addHelpText("after", example("rcxc studio robots\n  rcxc studio --export public_html/studio"))
    .action((folder: string | undefined, flags: Flags) =>
      flags.export === undefined ? serve(folder ?? ".", flags) : exportTo(flags.export, folder, flags),
    );
}

async function serve(path: string, flags: Flags): Promise<void> {
  const folder = new ProjectFolder(path);
  // A folder that is too large is refused here, and not only in the page.
  folder.read();
  const signal = interruptSignal();
  const server = await serveStudio(folder, flags.uiPort);
  const text = `The studio for ${folder.root} is at ${server.url} until you press Ctrl-C.`;
  printResult(flags, { url: server.url, folder: folder.root }, text);
  if (!signal.aborted) await once(signal, "abort");
  server.close();
}

function exportTo(folder: string, project: string | undefined, flags: Flags): void {
  if (project !== undefined)
    throw new UserError(`An export holds no project. Leave out ${project}, and share it from the studio as a link.`);
  const files = exportStudio(builtFiles("studio"), folder);
  printResult(
    flags,
    { folder, files },
    `Wrote the studio to ${folder}. Put that folder on a web server, and open it there.`,
  );
}
