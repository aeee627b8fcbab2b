import { expect, test } from "vitest";
import { mutantsOf } from "../../src/authoring/validate/strength-mutants.js";

import { type Files, treeOf } from "../support/tasks.js";

async function described(before: Files, after: Files, seed = 1, most = 30): Promise<string[]> {
  const { mutants } = await mutantsOf(treeOf(before), treeOf(after), seed, most);
  return mutants.map(({ file, line, kind, change }) => `${file}:${line}: ${kind}: ${change}`);
}

test("each hunk of code is left out in turn, and none of comments or documents", async () => {
  const files = (n: number) => ({
    "a.py": `A = ${n}\n\n# note ${n}\n\nB = 0\n`,
    "b.sh": `x=${n}\n`,
    "NEWS.md": `${n}\n`,
  });
  expect((await described(files(1), files(2))).sort()).toEqual([
    "a.py:1: hunk left out: `A = 2` becomes `A = 1`",
    "b.sh:1: hunk left out: `x=2` becomes `x=1`",
  ]);
  expect(await described({ "a.py": "A = 1\n" }, { "a.py": "A = 2\n" })).toEqual([]);
});

test("a language with no mutations gets its slips, in changed functions only", async () => {
  const source = (test: string) =>
    `function f(a) {\n  if (${test} && "a < b") g();\n}\nfunction g(a) {\n  return a < 1;\n}\n`;
  expect((await described({ "a.js": source("a") }, { "a.js": source("a < 2 + 10") })).sort()).toEqual([
    'a.js:2: and for or: `if (a < 2 + 10 && "a < b") g();` becomes `if (a < 2 + 10 || "a < b") g();`',
    'a.js:2: boundary: `if (a < 2 + 10 && "a < b") g();` becomes `if (a <= 2 + 10 && "a < b") g();`',
  ]);
});

test("the seed chooses a bounded sample, in which the patch's own lines come first", async () => {
  const source = (last: string) => ({
    "a.py": `def f(a):\n${[..."bcdefgh"].map((name) => `    yield a < ${name}\n`).join("")}    yield ${last}\n`,
  });
  const sample = (seed: number) => described(source("a"), source("a > z"), seed, 4);
  const [first, again, other] = [await sample(1), await sample(1), await sample(2)];
  expect(first).toHaveLength(4);
  expect(first[0]).toBe("a.py:9: boundary: `yield a > z` becomes `yield a >= z`");
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});
