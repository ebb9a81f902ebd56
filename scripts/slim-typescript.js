// A bundler plugin that leaves out what ts-morph carries and rcxc never uses.
import { readFile } from "node:fs/promises";

/** TypeScript's standard libraries, as text. Programs are checked against rcxc's own. */
const LIBRARIES = /^const libFiles = \[\{$.*?^ *\}\];$/ms;

export const slimTypeScript = {
  name: "slim-typescript",
  setup(build) {
    build.onLoad({ filter: /ts-morph-common\.js$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      if (!LIBRARIES.test(source)) throw new Error(`${path} has changed, and its libraries were not found.`);
      return { contents: source.replace(LIBRARIES, "const libFiles = [];") };
    });
  },
};
