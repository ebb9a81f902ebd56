// Families of programs that grow with one number, until they no longer fit the brick.

const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
/** Numbers with no pattern that the optimiser could use. */
const scattered = (index: number, limit: number): number => (Math.imul(index + 1, 0x9e3779b1) >>> 12) % limit;

const START = "const eye = lightSensor(1); const out = datalog(9);";

export const FAMILIES: Readonly<Record<string, (size: number) => string>> = {
  states: (size) => `${START}
    let state = 0;
    while (true) {
      switch (state) {
        ${times(size, (i) => `case ${i}: playTone(${200 + i}, 50); state = eye.raw() > ${scattered(i, 1000)} ? ${(i + 1) % size} : ${scattered(i, size)}; break;`)}
      }
    }`,
  statements: (size) => `${START}
    ${times(size, (i) => `if (eye.raw() > ${scattered(i, 1000)}) playTone(${200 + i}, ${10 + 10 * scattered(i, 200)});`)}`,
  tones: (size) =>
    times(size, (i) => `playTone(${200 + scattered(i, 9000)}, 100); sleep(${10 + 10 * scattered(i, 50)});`),
  table: (size) => `${START}
    const table = [${times(size, (i) => `${scattered(i, 30000)},`)}];
    while (true) out.add(table[random(${size - 1})]);`,
  calls: (size) => `${START}
    function step(limit: number, hz: number): void {
      while (eye.raw() > limit) sleep(10);
      playTone(hz, 50);
      out.add(eye.raw() - limit);
    }
    ${times(size, (i) => `step(${scattered(i, 1000)}, ${200 + i});`)}`,
  variables: (size) => `${START}
    ${times(size, (i) => `let v${i} = eye.raw();`)}
    while (true) {
      ${times(size, (i) => `if (eye.raw() > v${i}) v${i} = eye.raw();`)}
    }`,
};
