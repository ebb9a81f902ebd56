/** Lets timers, input and signals be handled. A timer would do too, but would wait for 1 to 4 ms each time. */
export function yieldToEventLoop(): Promise<void> {
  // An open port keeps Node's process alive, so each call has its own and closes it.
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise<void>((resolve) => {
    port1.addEventListener("message", () => resolve());
    port1.start();
  }).then(() => port1.close());
}
