/** Stores a program in a virtual brick's selected slot and starts it, taking no time. Gives the machine. */
export function startOn(brick, chunks) {
  const machine = brick.store(chunks);
  machine.startTask(0);
  return machine;
}
