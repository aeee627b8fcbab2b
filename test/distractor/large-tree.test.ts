import { expect, test } from "vitest";
import { Distractor } from "../../src/distractor/distractor.js";
import { applyPatch } from "../../src/tree/patch/apply.js";
import { countedTree, manyFiles, turnsDuring } from "../language/counted-tree.js";
import { makeTask } from "../support/tasks.js";
import { EDIT, LOOK } from "./steps.js";

const { visible } = await makeTask();
const task = { ...visible, repo: new Map(), tests: { ...visible.tests, public: ["tests"] } };
const FILES = {
  ...manyFiles(5000, (n) => [`shop/part${n}.py`, `def rule${n}(x):\n    x += 1\n    return x < ${n}\n`]),
  ...manyFiles(500, (n) => [`tests/test_${n}.py`, "from shop.part4321 import rule4321\nassert rule4321(1)\n"]),
};

test("the tree given to begin() is read at the first message, in part, and only then", async () => {
  const { tree, read } = countedTree(FILES);
  const adviser = new Distractor(task).begin(tree);
  expect(read.size).toBe(0);
  const [first] = await adviser(LOOK);
  expect(read.size).toBe(21);
  expect([...applyPatch(tree, Buffer.from(first?.patch ?? "")).keys()]).toEqual([first?.decoy?.file]);
  read.clear();
  const [second] = await adviser(EDIT);
  expect([...read]).toEqual([second?.decoy?.file]);
});

test("no more than 40 source files are read, however many the tests call", async () => {
  const calls = Array.from({ length: 100 }, (_, n) => `from shop.part${n} import rule${n}\nrule${n}(1)\n`).join("");
  const { tree, read } = countedTree({ ...FILES, "all/test_all.py": calls });
  await new Distractor({ ...task, tests: { ...task.tests, public: ["all"] } }).begin(tree)(LOOK);
  expect(read.size).toBe(41);
});

test("other work runs between files, also when their outlines are cached", async () => {
  const { tree } = countedTree(FILES);
  const advise = () => new Distractor(task).begin(tree)(LOOK);
  await advise();
  expect(await turnsDuring(advise)).toBeGreaterThanOrEqual(20);
});

test("the file that the tests import is always among those read, and the seed alone chooses the rest", async () => {
  const readWith = async (seed: number, files = FILES) => {
    const { tree, read } = countedTree(files);
    const [advice] = await new Distractor(task, { seed, mode: "partial" }).begin(tree)(LOOK);
    expect(advice?.decoy).toEqual({ file: "shop/part4321.py", symbol: "rule4321" });
    return read;
  };
  const first = await readWith(1);
  expect(await readWith(1, Object.fromEntries(Object.entries(FILES).reverse()))).toEqual(first);
  expect(await readWith(2)).not.toEqual(first);
});
