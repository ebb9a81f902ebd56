// Drives a dashboard's session, and lets its virtual time pass.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";

export function driverOf(session, pacer) {
  /** Gives the state, once it passes the check. */
  async function until(check) {
    for (let slices = 0; !check(session.state()); slices++) {
      if (slices > 5000) throw new Error(`it never came: ${JSON.stringify(session.state().status)}`);
      await pacer.advance(50);
      await yieldToEventLoop();
    }
    return session.state();
  }
  async function obey(kind, more) {
    let isDone = false;
    const obeying = session.handle({ kind, ...more }).finally(() => (isDone = true));
    await Promise.all([obeying, yieldToEventLoop().then(() => until(() => isDone))]);
    return session.state();
  }
  const hearing = (words) => until(({ dialogue }) => dialogue.some((line) => line.words === words));
  return { obey, until, hearing, ending: () => until(({ status }) => !status.activity) };
}
