import { variablesOf } from "./def-use.js";
import { copyOfTask, type Unit, type Variable } from "./ir.js";

/** Gives a function that makes a copy of the unit as it is now. Copies share their variables, so each ends the last. */
export function snapshotOf(unit: Unit): () => Unit {
  const variables = new Set(unit.tasks.flatMap((task) => [...variablesOf(task)]));
  const saved = [...variables].map((variable): [Variable, Variable] => [variable, { ...variable }]);
  return () => {
    for (const [variable, before] of saved) {
      for (const key of Object.keys(variable)) if (!(key in before)) Reflect.set(variable, key, undefined);
      Object.assign(variable, before);
    }
    return { ...unit, tasks: unit.tasks.map(copyOfTask) };
  };
}
