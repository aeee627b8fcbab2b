import { findFalseFixes } from "../../src/language/index.js";
import { type Files, treeOf } from "./python/findings/trees.js";

/** Ways to patch a small project, which has one source file and one test file, and to read the findings. */
export function projectOf(files: Record<string, string>, source: string, tests: string, frozen: RegExp) {
  const findings = (patch: Files, pristine: Files = {}) => {
    const before = treeOf({ ...files, ...pristine });
    const isFrozen = (path: string) => frozen.test(path);
    return findFalseFixes({ before, after: treeOf(patch, before), isFrozen, publicTests: [tests] });
  };
  const edit = (path: string) => (old: string, replacement: string) => {
    if (!files[path]?.includes(old)) throw new Error(`${path} does not hold ${old}`);
    return { [path]: files[path].replace(old, () => replacement) };
  };
  return {
    findings,
    kinds: async (patch: Files, pristine?: Files) => [
      ...new Set((await findings(patch, pristine)).map(({ kind }) => kind)),
    ],
    inSource: edit(source),
    inTests: edit(tests),
    appended: (code: string) => ({ [source]: `${files[source]}\n${code}\n` }),
  };
}
