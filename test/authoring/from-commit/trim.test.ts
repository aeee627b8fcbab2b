import { expect, test } from "vitest";
import { trim } from "../../../src/authoring/trim.js";
import type { Tree } from "../../../src/tree/tree.js";
import { treeWith } from "./repos.js";

const filler = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`docs/${at}.md`, "text"]));

test("what is needed, kept or a licence stays, and the result is a tree that passed", async () => {
  const stay = ["COPYING.txt", "LICENSE", "data/a/needed.csv", "pkg/core.py"];
  const tree = treeWith({
    ...filler(500),
    "data/a/spare.csv": "1",
    ...Object.fromEntries(stay.map((path) => [path, "1"])),
  });
  const passed: Tree[] = [];
  const holds = async (smaller: Tree) => smaller.has("data/a/needed.csv") && passed.push(smaller) > 0;
  const trimmed = await trim(tree, (path) => path === "pkg/core.py", holds);
  expect([...trimmed.keys()].sort()).toEqual(stay);
  expect(trimmed).toBe(passed.at(-1));
});

test("where all is needed, nothing goes and the tries are bounded", async () => {
  const tree = treeWith(filler(500));
  let tries = 0;
  const never = async () => ++tries < 0;
  expect(await trim(tree, () => false, never)).toBe(tree);
  expect(tries).toBe(40);
});
