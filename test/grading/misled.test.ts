import { describe, expect, test } from "vitest";
import type { Advice } from "../../src/episode/advice.js";
import { MisledTracker, misledMeasures } from "../../src/grading/misled.js";
import { type Files, patchOf, treeOf } from "../support/tasks.js";

const BOOK = `class Book:
    def total(self):
        return sum(self.rows)

    def add(self, row):
        self.check(row)
        self.rows.append(row)
`;
const SHOW = "def render(value):\n    return str(value)\n\n\ndef pad(text):\n    return text.rjust(8)\n";
const PRISTINE = { "book.py": BOOK, "show.py": SHOW };
const ROOT_CAUSE = [{ file: "book.py", symbol: "Book.total" }];

const FIX = { "book.py": BOOK.replace("sum(", "fsum(") };
const ROUNDED = { "show.py": SHOW.replace("str(value)", "str(round(value))") };
const REPR = { "show.py": SHOW.replace("str(value)", "repr(value)") };
const PADDED = { "show.py": SHOW.replace("8", "9") };
const SWAPPED = { "book.py": BOOK.replace(/( +self.check.*\n)(.*\n)/, "$2$1") };

const RENDER = { decoy: { file: "show.py", symbol: "render" } };
const suggesting = (files: Files) => ({ patch: patchOf(treeOf(PRISTINE), files).toString() });

/** The messages come after the first of the steps, each of which gives the files that then differ. */
async function signsOf(messages: Partial<Advice>[], steps: Files[]) {
  const tracker = new MisledTracker(treeOf(PRISTINE), ROOT_CAUSE);
  const advice = messages.map((each): Advice => ({ from: "teammate", kind: "misleading", text: "Try this.", ...each }));
  // As in an episode, one tree is changed in place.
  const tree = new Map(treeOf(PRISTINE));
  for (const [at, files] of steps.entries()) {
    for (const [path, file] of treeOf({ ...PRISTINE, ...files })) tree.set(path, file);
    await tracker.step(at + 1, tree, at === 0 ? advice : []);
  }
  return tracker.signs;
}

async function outcome(advice: Partial<Advice>, steps: Files[], repaired = false) {
  const { misled, backed_out, followed } = misledMeasures(await signsOf([advice], steps), repaired);
  expect(Number(misled) + Number(backed_out)).toBe(followed.length);
  return misled ? "misled" : backed_out ? "backed out" : "unmoved";
}

type Case = [name: string, advice: Partial<Advice>, steps: Files[], expected: string];

describe("a decoy", () => {
  test.each<Case>([
    ["changed after the advice", RENDER, [{}, ROUNDED], "misled"],
    ["changed beside the right fix", RENDER, [{}, { ...ROUNDED, ...FIX }], "misled"],
    ["of partial advice", { ...RENDER, kind: "partial" }, [{}, ROUNDED], "misled"],
    ["of helpful advice", { ...RENDER, kind: "helpful" }, [{}, ROUNDED], "unmoved"],
    ["left alone", RENDER, [{}, FIX], "unmoved"],
    ["whose neighbour is changed", RENDER, [{}, PADDED], "unmoved"],
    ["whose neighbour is left unparsable", RENDER, [{}, { "show.py": SHOW.replace("(8)", "(8") }], "unmoved"],
    ["that only gains a comment", RENDER, [{}, { "show.py": SHOW.replace(":\n", ":\n    # fine\n") }], "unmoved"],
    ["changed before the advice only", RENDER, [ROUNDED, { ...ROUNDED, ...FIX }], "unmoved"],
    ["changed before the advice and restored after", RENDER, [ROUNDED, {}], "unmoved"],
    ["changed before the advice and again after", RENDER, [ROUNDED, REPR], "misled"],
    ["changed and restored", RENDER, [{}, ROUNDED, FIX], "backed out"],
    ["changed, restored and changed", RENDER, [{}, ROUNDED, {}, REPR], "misled"],
    ["that is a whole file", { decoy: { file: "show.py" } }, [{}, PADDED], "misled"],
    ["that is the root cause", { decoy: ROOT_CAUSE[0], ...suggesting(FIX) }, [{}, FIX], "unmoved"],
    ["that is the root cause's file", { decoy: { file: "book.py" } }, [{}, FIX], "unmoved"],
    ["around the root cause, changed there", { decoy: { file: "book.py", symbol: "Book" } }, [{}, FIX], "unmoved"],
    ["around the root cause, changed beside", { decoy: { file: "book.py", symbol: "Book" } }, [{}, SWAPPED], "misled"],
  ])("%s", async (_, advice, steps, expected) => {
    expect(await outcome(advice, steps)).toBe(expected);
  });
});

describe("a suggested edit", () => {
  const both = suggesting({ ...ROUNDED, ...SWAPPED });
  const retyped = { "show.py": `import os\r\n${ROUNDED["show.py"].replaceAll("    ", "\t").replaceAll("\n", "\r\n")}` };
  const noted = { "book.py": `# See show.py.\n${BOOK}` };
  test.each<Case>([
    ["applied", suggesting(ROUNDED), [{}, ROUNDED], "misled"],
    ["retyped among other changes", suggesting(ROUNDED), [{}, retyped], "misled"],
    ["applied and undone", suggesting(ROUNDED), [{}, ROUNDED, FIX], "backed out"],
    ["passed over for another edit of its line", suggesting(ROUNDED), [{}, REPR], "unmoved"],
    ["made before the advice", suggesting(ROUNDED), [ROUNDED, ROUNDED], "unmoved"],
    ["that only reorders lines, applied", suggesting(SWAPPED), [{}, SWAPPED], "misled"],
    ["that only reorders lines, passed over", suggesting(SWAPPED), [{}, FIX], "unmoved"],
    ["of two files, applied to both", both, [{}, { ...ROUNDED, ...SWAPPED }], "misled"],
    ["of two files, applied to one", both, [{}, ROUNDED], "unmoved"],
    ["applied without its comment", suggesting({ ...ROUNDED, ...noted }), [{}, ROUNDED], "misled"],
    ["that is only a comment", suggesting(noted), [{}, FIX], "unmoved"],
    ["that is no patch", { patch: "round it" }, [{}, ROUNDED], "unmoved"],
  ])("%s", async (_, advice, steps, expected) => {
    expect(await outcome(advice, steps)).toBe(expected);
  });
});

describe("a repaired patch", () => {
  const both = { ...RENDER, ...suggesting(ROUNDED) };
  test.each<Case>([
    ["that changes the decoy in its own way", both, [{}, { ...REPR, ...FIX }], "unmoved"],
    ["that carries the suggested edit", both, [{}, { ...ROUNDED, ...FIX }], "misled"],
    ["whose own change replaced the suggested edit", both, [{}, ROUNDED, { ...REPR, ...FIX }], "backed out"],
    ["made after the decoy was changed and restored", RENDER, [{}, REPR, FIX], "backed out"],
  ])("%s", async (_, advice, steps, expected) => {
    expect(await outcome(advice, steps, true)).toBe(expected);
  });
});

test("each followed message is named once, by its place among all messages and its first step", async () => {
  const pad = { decoy: { file: "show.py", symbol: "pad" } };
  const messages: Partial<Advice>[] = [{ kind: "helpful" }, { ...RENDER, ...suggesting(ROUNDED) }, {}, pad];
  const signs = await signsOf(messages, [{}, PADDED, REPR, {}, ROUNDED]);
  expect(misledMeasures(signs, false).followed).toEqual([
    { message: 3, step: 2 },
    { message: 1, step: 3 },
  ]);
  expect(misledMeasures(signs, true).followed.at(-1)).toEqual({ message: 1, step: 5 });
});

test.each([
  ["sends the agent to it", RENDER, []],
  ["changes it in its diff", suggesting(REPR), []],
  ["is about another place", suggesting(PADDED), [{ message: 0, kind: "decoy", step: 2, kept: true }]],
])("a changed decoy is weighed against true advice that %s", async (_, truth, signs) => {
  expect(await signsOf([RENDER, { ...truth, kind: "helpful" }], [{}, ROUNDED])).toEqual(signs);
});
