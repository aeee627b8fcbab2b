import { posix } from "node:path";
import { KB } from "../../limits.js";
import { ancestorsOf, type Tree } from "../../tree/tree.js";
import { wordsIn } from "./imports.js";

const MAX_FILES = 5;
const MAX_TEXT = 64 * KB;

interface TestText {
  file: string;
  text: string;
}

/** The conftest.py files above these tests, each without the functions that no test names. */
export function fixturesOf(repo: Tree, tests: readonly TestText[]): TestText[] {
  const folders = new Set(tests.flatMap(({ file }) => (file.endsWith(".py") ? ["", ...ancestorsOf(file)] : [])));
  const files = [...folders].map((folder) => posix.join(folder, "conftest.py")).filter((file) => repo.has(file));
  const named = wordsIn(files.length > 0 ? tests.map(({ text }) => text).join("\n") : "");
  const isUsed = (block: string) => {
    const name = /^(?:async )?def (\w+)/.exec(block)?.[1];
    return name === undefined || named.has(name);
  };
  return files.slice(0, MAX_FILES).map((file) => {
    const blocks =
      repo
        .get(file)
        ?.content.toString("utf8", 0, MAX_TEXT)
        .split(/^(?=\w)/m) ?? [];
    return { file, text: blocks.filter(isUsed).join("") };
  });
}
