// The model's events and access control. The only events are signals: the scripted readings follow no clock.

export function regionFunctions(tasks) {
  /** Says whether the body came to its end. */
  function inRegion(region, body) {
    const run = tasks.current;
    run.region = region;
    const abandoned = tasks.until(region, body);
    run.region = undefined;
    return !abandoned;
  }

  function runUntil(events, body) {
    const region = { events: [events].flat(), held: [] };
    const finished = inRegion(region, body);
    return { finished: () => finished, endedBy: (event) => event === region.endedBy };
  }

  function hold(what, priority, body) {
    const held = [what].flat().flatMap((it) => it.names ?? it);
    const rivals = tasks.regions().filter((other) => other.held.some((it) => held.includes(it)));
    const refused = rivals.some((rival) => rival.priority < priority);
    if (!refused) tasks.interrupt(rivals);
    const finished = !refused && inRegion({ events: [], held, priority }, body);
    return { finished: () => finished, refused: () => refused };
  }

  return {
    signal() {
      const event = {
        fire() {
          const watching = tasks.regions().filter(({ events }) => events.includes(event));
          for (const region of watching) region.endedBy = event;
          tasks.interrupt(watching);
        },
      };
      return event;
    },
    runUntil,
    waitFor: (events) => runUntil(events, () => tasks.waitUntil(() => false)),
    hold,
  };
}
