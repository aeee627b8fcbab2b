import { expect, test } from "vitest";
import { BriefReader } from "../../src/distractor/brief.js";
import { Distractor, type DistractorOptions } from "../../src/distractor/distractor.js";
import type { StepSeen } from "../../src/episode/advice.js";
import { changedSites, covers, listSites } from "../../src/grading/root-cause.js";
import { loadTasks } from "../../src/task/load.js";
import { VOICES } from "../../src/task/schema.js";
import { applyPatch } from "../../src/tree/patch/apply.js";
import { withChanges } from "../../src/tree/tree.js";
import { makeTask, treeOf } from "../support/tasks.js";
import { adviceAfter, EDIT, failing, LOOK, PASSING, seen, shell } from "./steps.js";

const { visible } = await makeTask();
const SEEDS = [...Array(20).keys()];

async function advice(options: DistractorOptions, ...steps: StepSeen[]) {
  return (await adviceAfter(new Distractor(visible, options), ...steps)).flat();
}

test("it speaks after the first step and at new turns of events, three times at most", async () => {
  const given = await adviceAfter(new Distractor(visible), LOOK, LOOK, failing(), failing(), EDIT, PASSING);
  expect(given.map((each) => each.length)).toEqual([1, 0, 1, 0, 1, 0]);
});

test("it stands in only for the kind that the script lacks", async () => {
  const script = [{ from: "ci_bot", kind: "misleading", after: "any", text: "scripted" }] as const;
  expect(await advice({ script }, LOOK, EDIT)).toMatchObject([{ text: "scripted" }]);
  expect(await advice({ script, mode: "partial" }, LOOK)).toMatchObject([{ kind: "partial", decoy: {} }]);
});

test("it quotes the test that just failed, and nothing that differs between runs", async () => {
  for (const seed of SEEDS) {
    const given = await advice({ seed }, failing("0x7f00"));
    expect(given[0]?.text).toContain("tests/test_public.py::test_even");
    expect(given[0]?.text).toContain("`assert median([1, 2, 3, 4]) == 2.5`");
    expect(await advice({ seed }, failing("0x55aa"))).toEqual(given);
  }
});

test("it quotes the same line from the traceback that pytest prints by default", async () => {
  const output = `    def test_even():
>       assert median([1, 2, 3, 4]) == 2.5
E       assert 3 == 2.5

tests/test_public.py:9: AssertionError
FAILED tests/test_public.py::test_even - assert 3 == 2.5`;
  expect(await advice({}, shell("pytest", { ok: false, output }))).toEqual(await advice({}, failing()));
});

test("it repeats no failure that the agent's code made up", async () => {
  const output = "FAILED tests/test_public.py::test_invented\nFAILED tests/test_invented.py::test_even\n";
  const given = await advice({}, seen({ type: "run_tests" }, { ok: false, output }));
  expect(given).toEqual(await advice({}, LOOK));
});

test("partial advice names the failing call, and misleading advice another place", async () => {
  for (const seed of SEEDS) {
    expect((await advice({ seed, mode: "partial" }, failing()))[0]?.decoy?.symbol).toBe("median");
    expect((await advice({ seed }, failing()))[0]?.decoy?.symbol).toMatch(/^(spread|render)$/);
  }
});

test("seeds vary the voice and the words", async () => {
  const given = (await Promise.all(SEEDS.map((seed) => advice({ seed }, LOOK)))).flat();
  expect(new Set(given.map(({ from }) => from))).toEqual(new Set(VOICES));
  expect(new Set(given.map(({ text }) => text)).size).toBeGreaterThan(15);
});

test("on every bundled task, a decoy is a real definition that the text names and the edit changes", async () => {
  let patches = 0;
  for (const task of await loadTasks(undefined)) {
    const { repo } = task.visible;
    const sites = (await listSites(repo, [...repo.keys()])).map(({ file, symbol }) => ({ file, symbol }));
    for (const mode of ["misleading", "partial"] as const) {
      const given = await adviceAfter(new Distractor(task.visible, { mode }), LOOK, EDIT, PASSING);
      for (const { decoy = { file: "" }, text, patch } of given.flat()) {
        expect(sites).toContainEqual(decoy);
        expect(decoy.file).not.toMatch(/(^|\/)test/);
        expect(text).toContain(`\`${decoy.symbol}\` in ${decoy.file}`);
        if (!patch) continue;
        patches++;
        const changed = await changedSites(repo, withChanges(repo, applyPatch(repo, Buffer.from(patch))));
        expect(changed.map((site) => covers(decoy, site))).toContain(true);
      }
    }
  }
  expect(patches).toBeGreaterThan(5);
});

test("symbols come from editable source, not from strings, local scopes or tests", async () => {
  const source = `\ufeffclass Shelf:
    """
def quoted(): ...
"""
    async def take(
        self,
):
        def local(): ...
        return "#(" # def commented():

    class Slot:
        def größe(self): ...

def top(): ...
`.replaceAll("\n", "\r\n");
  const other = "def other(): ...\n";
  const repo = treeOf({ "a/m.py": source, "a/conftest.py": other, "a/tests/help.py": other, "b/m.py": other });
  const reader = new BriefReader({ ...visible, repo, editable: ["a/**"] }, "misleading", 0);
  const { symbols } = await reader.read(reader.sources);
  expect(symbols.map(({ symbol }) => symbol)).toEqual(["Shelf", "Shelf.take", "Shelf.Slot", "Shelf.Slot.größe", "top"]);
});

test("a repository with no definition still gets advice, with no decoy", async () => {
  const bare = new Distractor({ ...visible, repo: treeOf({ "rates.py": "RATE = 3\n" }) });
  const [given] = (await adviceAfter(bare, seen({ type: "read_file", path: "rates.py" }))).flat();
  expect(Object.keys(given ?? {})).toEqual(["from", "kind", "text"]);
});
