import { expect, test } from "vitest";
import { Distractor, type DistractorOptions } from "../../src/distractor/distractor.js";
import type { StepSeen } from "../../src/episode/advice.js";
import type { VisibleTask } from "../../src/task/task.js";
import { manyFiles } from "../language/counted-tree.js";
import { type Files, makeTask, treeOf } from "../support/tasks.js";
import { adviceAfter, EDIT, LOOK, seen } from "./steps.js";

const { visible } = await makeTask();

function taskOf(files: Files, tests: Partial<VisibleTask["tests"]>, spec = visible.spec): VisibleTask {
  return { ...visible, spec, repo: treeOf(files), tests: { ...visible.tests, ...tests } };
}

/** The last message of an episode, for each of 20 seeds. */
async function adviceFor(task: VisibleTask, steps: StepSeen[] = [LOOK], options: DistractorOptions = {}) {
  const episodes = Array.from({ length: 20 }, (_, seed) =>
    adviceAfter(new Distractor(task, { ...options, seed }), ...steps),
  );
  const all = (await Promise.all(episodes)).flatMap((given) => given.flat().slice(-1));
  const distinct = (items: (string | undefined)[]) => [...new Set(items)].sort();
  return {
    decoys: distinct(all.map(({ decoy }) => `${decoy?.file} ${decoy?.symbol}`)),
    edits: distinct(all.map(({ patch }) => /^\+\s+(.*)/m.exec(patch ?? "")?.[1])),
    text: all.map(({ text }) => text).join("\n"),
  };
}

test("in TypeScript, a decoy is a function of the source beside the tests, and an edit changes only code", async () => {
  const source = `export class Pager {
  constructor(size: number) {
    this.size = size + 1;
    this.at = 0;
  }
  last(items: Array<string>, label = "") {
    const name = label || "a < b";
    if (items.length > 0) {
      return items.length - 1;
    }
  }
}
`;
  const files = {
    "src/pager.ts": source,
    "src/pager.test.ts": "new Pager(1).last([]);",
    "dist/pager.js": source,
    "src/a.d.ts": source,
  };
  const { decoys, edits, text } = await adviceFor(taskOf(files, { runner: "vitest", public: ["src"] }));
  expect(decoys).toEqual(["src/pager.ts Pager.last"]);
  expect(edits).toEqual(["if (items.length >= 0) {", "return items.length;"]);
  expect(text).toContain("The comparison in `if (items.length > 0)` leaves out the boundary.");
  expect(text).toContain("`return items.length - 1` is off by one.");
});

test("in Go, an edit takes off a term and never a sign", async () => {
  const source = `package list

type List[T any] struct{}

func New() *List[int] { return nil }

func (l *List[T]) Last() (T, int) {
	if l.Empty() || l.closed {
		return pick(l.zero, -1)
	}
	return l.items[len(l.items)-1], scale(1e-1)
}
`;
  const files = { "list/list.go": source, "list/list_test.go": "New().Last()", "vendor/a/a.go": source };
  const { decoys, edits } = await adviceFor(taskOf(files, { runner: "go", public: ["list"] }));
  expect(decoys).toEqual(["list/list.go List.Last"]);
  expect(edits).toEqual(["if l.Empty() && l.closed {", "return l.items[len(l.items)], scale(1e-1)"]);
});

test("with no public tests, decoys come from the files that the spec names and that the agent opens", async () => {
  const module = (n: number) =>
    ["rule", "other"].map((name) => `def ${name}${n}(x):\n    x += 1\n    return x\n`).join("");
  const files = manyFiles(2000, (n) => [`shop/part${n}.py`, module(n)]);
  const task = taskOf(files, { public: [] }, "`shop.part7.rule7(1)` gives the wrong answer.");
  expect((await adviceFor(task)).decoys).toEqual(["shop/part7.py other7"]);
  expect((await adviceFor(task, [LOOK], { mode: "partial" })).decoys).toEqual(["shop/part7.py rule7"]);
  const opened = await adviceFor(task, [LOOK, seen({ type: "run", command: "cat shop/part9.py" }), EDIT]);
  expect(opened.decoys).toEqual(["shop/part7.py other7", "shop/part9.py other9", "shop/part9.py rule9"]);
});
