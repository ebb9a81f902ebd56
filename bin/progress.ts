import type { Progress } from "../host/link/blocks.js";

export type ShowProgress = (progress: Progress) => void;

/** Shows a bar on standard error, from the first progress that `job` reports until the last. */
export async function withProgress<Result>(
  title: string,
  job: (show: ShowProgress) => Promise<Result>,
  unit: string = "bytes",
): Promise<Result> {
  const { SingleBar } = await import("cli-progress");
  const bar = new SingleBar({
    format: `${title} [{bar}] {percentage}%  {value}/{total} ${unit}`,
    stream: process.stderr,
    barsize: 30,
    noTTYOutput: true,
    // It would end the process on Ctrl-C, or write terminal codes into a log.
    gracefulExit: false,
    linewrap: true,
  });
  try {
    return await job(({ sentBytes, totalBytes }) => {
      if (bar.isActive) bar.update(sentBytes);
      else bar.start(totalBytes, sentBytes);
      if (sentBytes === totalBytes) bar.stop();
    });
  } finally {
    bar.stop();
  }
}
