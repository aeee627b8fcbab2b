import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { type Candidate, inSeededOrder, testsThatRun } from "../../../src/authoring/generate/candidate.js";
import { studyCodebase } from "../../../src/authoring/generate/codebase.js";
import { Journal } from "../../../src/authoring/generate/journal.js";
import { modelCandidates } from "../../../src/authoring/generate/model-bugs.js";
import { mutationCandidates } from "../../../src/authoring/generate/mutations.js";
import { pairUp } from "../../../src/authoring/generate/pairs.js";
import { pastFixCandidates } from "../../../src/authoring/generate/past-fixes.js";
import { type Bench, type Bug, screen } from "../../../src/authoring/generate/screen.js";
import { searchBugs } from "../../../src/authoring/generate/search.js";
import { type Splits, splitTests } from "../../../src/authoring/generate/split.js";
import { Trials } from "../../../src/authoring/generate/trials.js";
import { readEnvironment } from "../../../src/authoring/project/environment-options.js";
import { readRevision } from "../../../src/authoring/project/git.js";
import { textOf } from "../../../src/authoring/project/paths.js";
import { usePool } from "../../support/engine.js";
import { modelServer } from "../../support/model-server.js";
import { scratch } from "../../support/scratch.js";
import { treeOf } from "../../support/tasks.js";
import { shop, TEST_FILE } from "./project.js";

const shared = usePool();
let bench: Bench;
let fix: string;
beforeAll(async () => {
  const project = shop();
  const journal = new Journal(scratch(), {});
  const study = { pool: shared.pool, journal, choice: await readEnvironment({}), tests: [], say() {} };
  const codebase = await studyCodebase(await readRevision(project.repo, "HEAD"), study);
  const trials = new Trials(shared.pool, codebase.settings.setup, codebase.tree);
  [bench, fix] = [{ codebase, trials, journal, suiteSeconds: 0.5 }, project.fix];
});
afterAll(async () => {
  bench.journal[Symbol.dispose]();
  await bench.trials[Symbol.asyncDispose]();
});

const id = (name: string) => `${TEST_FILE}::test_${name}`;
const options = { seed: 0, suiteSeconds: 0.5 };

function candidate(symbol: string, old: string, wrong: string): Candidate {
  const sites = [{ file: "shop.py", symbol }];
  const changes = treeOf({ "shop.py": textOf(bench.codebase.tree, "shop.py").replace(old, wrong) });
  const tests = testsThatRun(bench.codebase, sites);
  return { key: wrong, origin: "mutation", kinds: [], sites, tests, changes: async () => changes };
}
const keepsCase = () => candidate("_tidy", "trimmed.lower()", "trimmed + ''");
const addsTenth = () => candidate("_discounted", "total - total", "total + total");

it("learns which functions each test runs, and how far below it", () => {
  const { functions, definition } = bench.codebase.reach.get(id("line")) ?? {};
  expect(Object.fromEntries(functions?.map(({ symbol, depth }) => [symbol, depth]) ?? [])).toEqual({
    line: 0,
    label: 1,
    total: 1,
    _tidy: 2,
    _discounted: 2,
  });
  expect(definition).toEqual({ file: TEST_FILE, symbol: "test_line" });
});

describe("candidates", () => {
  it("lie below what the tests call, in an order that follows from the seed", async () => {
    const all = await mutationCandidates(bench.codebase);
    const keys = (seed: number, from = all) => inSeededOrder(from, seed).map(({ key }) => key);
    expect(keys(1, all.toReversed())).toEqual(keys(1));
    expect(keys(2)).not.toEqual(keys(1));
    const symbols = inSeededOrder(all, 1).map(({ sites }) => sites[0]?.symbol);
    expect(symbols).toEqual(expect.arrayContaining(["_tidy", "_discounted"]));
    expect(symbols).not.toContain("line");
  });

  it("undo a past fix, whose changelog is left out of the tree", async () => {
    const [undone, ...others] = await pastFixCandidates(bench.codebase);
    expect([undone?.kinds, others]).toEqual([[fix], []]);
    const bug = (await screen(bench, undone as Candidate)) as Bug;
    expect(textOf(bug.changes, "shop.py")).toContain('name.lstrip(" ")');
    expect(bug.fair).toEqual(["label_space", "slug_space", "line_space"].map(id));
    expect(bench.codebase.tree.has("CHANGELOG.md")).toBe(false);
  });

  it("come from a model, which is asked once and may change only the function's code", async () => {
    const { requests } = await modelServer(({ body }) => {
      const code = /```.*```/s.exec(body.messages.at(-1).content)?.[0] ?? "";
      return code.replace("total // 10", "total // 5").replace("usual form", "wrong form");
    });
    const writer = { model: "openai:m", seed: 0, journal: bench.journal, signal: shared.pool.signal };
    const all = await modelCandidates(bench.codebase, writer);
    const at = (symbol: string) => all.find(({ sites }) => sites[0]?.symbol === symbol) as Candidate;
    expect(requests).toHaveLength(0);
    expect(await screen(bench, at("_discounted"))).toMatchObject({ origin: "model", fair: { length: 3 } });
    expect(await screen(bench, at("_tidy"))).toEqual({ dropped: "unusable_reply" });
    await screen(bench, at("_tidy"));
    expect(requests).toHaveLength(2);
  });
});

it.each([
  ["not_caught", "_discounted", "count >= 10", "count > 10"],
  ["too_shallow", "slug", '"-"', '"_"'],
  ["undocumented", "_discounted", "count >= 10", "count >= 21"],
  ["breaks_suite", "_tidy", "return lowered", "return ("],
  ["breaks_suite", "_tidy", "return lowered", "while True: pass"],
])("a candidate is dropped as %s when %s has %s changed to %s", async (dropped, symbol, old, wrong) => {
  expect(await screen(bench, candidate(symbol, old, wrong))).toEqual({ dropped });
});

it("drops a bug that is like an earlier one, and one that only crashes", async () => {
  const crashes = candidate("_discounted", "total // 10", "total // 0");
  const endings = [];
  const candidates = [crashes, keepsCase(), candidate("_tidy", "trimmed.lower()", "str(trimmed)")];
  for await (const each of searchBugs(bench, candidates, options)) endings.push("bug" in each ? each.bug.key : each);
  expect(endings).toEqual([{ dropped: "crashes" }, keepsCase().key, { dropped: "alike" }]);
});

it("pairs two bugs, and hides a test of each whichever is the symptom", async () => {
  const found = await pairUp(bench, (await screen(bench, keepsCase())) as Bug, [addsTenth()]);
  expect(found?.pair.sites.map(({ symbol }) => symbol)).toEqual(["_tidy", "_discounted"]);
  const { withSymptom, otherwise } = (await splitTests(bench.codebase, found?.pair as Bug, options)) as Splits;
  expect(withSymptom).toHaveLength(3);
  for (const { deciding, symptom } of withSymptom) {
    const hidden = deciding.filter((test) => !symptom.includes(test)).join();
    expect([symptom.length, /_space/.test(hidden), /total_ten/.test(hidden)]).toEqual([1, true, true]);
  }
  expect(otherwise).toMatchObject({ setting: "covert", symptom: [], deciding: { length: 5 } });
});

it("makes only the setting that is asked for", async () => {
  const bug = (await screen(bench, addsTenth())) as Bug;
  const overt = (await splitTests(bench.codebase, bug, { ...options, setting: "overt" })) as Splits;
  expect(overt).toMatchObject({ withSymptom: [], otherwise: { setting: "overt", symptom: { length: 3 } } });
  expect(overt.otherwise?.repo.get(TEST_FILE)).toEqual(bench.codebase.tree.get(TEST_FILE));
  const surface = await splitTests(bench.codebase, bug, { ...options, setting: "surface" });
  expect(surface).toMatchObject({ withSymptom: { length: 3 }, otherwise: undefined });
});

it("leaves a bug overt if none of its tests is plain enough to hide", async () => {
  const bug = (await screen(bench, addsTenth())) as Bug;
  const codebase = { ...bench.codebase, docs: { ...bench.codebase.docs, particularity: () => Infinity } };
  expect(await splitTests(codebase, bug, options)).toMatchObject({ withSymptom: [], otherwise: { setting: "overt" } });
  expect(await splitTests(codebase, bug, { ...options, setting: "covert" })).toEqual({ dropped: "undocumented" });
});
