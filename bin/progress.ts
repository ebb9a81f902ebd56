import type { OnProgress } from "../common/progress.js";
import type { Progress } from "../host/link/blocks.js";

/** Shows a bar on standard error, from the first progress that `job` reports until the last. */
export async function withProgress<Result>(
  title: string,
  unit: string,
  job: (show: OnProgress) => Promise<Result>,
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
    return await job((done, total) => {
      if (bar.isActive) bar.update(done);
      else bar.start(total, done);
      if (done === total) bar.stop();
    });
  } finally {
    bar.stop();
  }
}

/** For a transfer over the link. */
export function withByteProgress<Result>(
  title: string,
  job: (show: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  return withProgress(title, "bytes", (show) => job(({ sentBytes, totalBytes }) => show(sentBytes, totalBytes)));
}
