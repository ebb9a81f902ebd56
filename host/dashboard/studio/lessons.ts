import { decodeText } from "../../../common/decode-text.js";
import type { Template } from "../../setup/templates.js";
import type { ProjectFiles } from "./project.js";
import type { Lesson } from "./shelf.js";

/** A lesson has one world, and its program's first line is its title. */
export function lessonsOf(template: Template): Lesson[] {
  const paths = Object.keys(template).sort();
  return paths
    .filter((path) => path.endsWith(".yaml"))
    .map((world) => {
      const stem = world.replace(/\.yaml$/, "");
      const [, title = stem] = /^\/\/ ([^.\n]*)/.exec(template[`${stem}.ts`]) ?? [];
      return { title, program: `${stem}.ts`, paths: paths.filter((path) => path.startsWith(stem)) };
    });
}

/** The lesson's own files, and all that they name. */
export function neededBy(lesson: Lesson, files: ProjectFiles): ProjectFiles {
  const needed = new Map([...files].filter(([path]) => lesson.paths.includes(path)));
  // The loop also meets the files that it adds.
  for (const bytes of needed.values()) {
    const code = decodeText(bytes).replace(/^\s*(\/\/|#).*/gm, "");
    for (const [path, other] of files) {
      // An import may leave out the extension, or name only the folder of an index.
      const stem = path.replace(/(\/index)?\.\w+$/, "").replace(/.*\//, "");
      const isNamed = code.includes(path.replace(/.*\//, "")) || code.includes(`/${stem}`);
      // The user's copies of this lesson have the same names, and are not meant.
      if (isNamed && !path.startsWith(OWN_LESSONS)) needed.set(path, other);
    }
  }
  return needed;
}

/** Where the user's version of a lesson goes when the original is brought back. */
export const OWN_LESSONS = "my-lessons";
