/** One goal's line. A miss fails the run, after the rest has been measured. */
export function report(met, text) {
  console.log(`${met ? "ok    " : "MISSED"}  ${text}`);
  if (!met) process.exitCode = 1;
}

/** A line that is no goal, set under those that are. */
export function note(text) {
  console.log(text.replace(/^/gm, "        "));
}
