// Bricks agree on one value with no leader and no addresses: each tells its own now and then, and averages it with
// whatever it hears.
import { clearMessage, message, random, sendMessage, shared, sleep, task } from "rcxc/robot";

/** From 1 to 255, which is what a message holds. Give each brick its own with `rcxc set`, out of the others' hearing. */
export const value = shared(100);

task(() => {
  while (true) {
    // Messages that overlap are lost, so no two bricks may keep the same beat. Bricks that were switched on afresh may
    // all draw the same numbers, so each adds its own value.
    sleep(100 + 10 * ((random(50) + value.get()) % 51));
    sendMessage(value.get());
  }
}).start();

clearMessage();
while (true) {
  const heard = message();
  if (heard !== 0) {
    clearMessage();
    // All round the same way, or else a row of bricks could settle on a slope, each 1 from the next.
    value.set(Math.trunc((value.get() + heard) / 2));
  }
}
