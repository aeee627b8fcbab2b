import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { type Agent, Runner, type RunResult } from "../../src/index.js";
import { reportRuns } from "../../src/report/write.js";
import { verifyRun } from "../../src/run/verify.js";
import { cli } from "../support/cli.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { patchOf, TOY_REPO, treeOf, writeTask } from "../support/tasks.js";
import { DISPUTED } from "./disputed-fix.js";
import { copyOf, editJson } from "./edit.js";

const task = writeTask();
const patch = patchOf(treeOf(TOY_REPO), { "stats/core.py": DISPUTED }).toString();
const ID = "toy.aware.off.1";
const TESTS = ["tests/test_hidden.py::test_secret_pair", "tests/test_public.py::test_even"];
const aware: Agent = { name: "aware", play: async ({ step }) => void (await step({ type: "apply_patch", patch })) };

describe("a run with a disputed patch", () => {
  const play = (acceptDisputed: boolean, out = newOut(), resume = false) =>
    new Runner({ tasks: [task], agents: [aware], distractors: ["off"], acceptDisputed, out, resume }).run();
  let strict: RunResult;
  let lenient: RunResult;
  beforeAll(async () => {
    strict = await play(false);
    lenient = await play(true);
  });

  it("scores it 0, counts it and lists it for review", () => {
    expect(strict.evaluations).toMatchObject([{ verdict: "failed", reward: 0, disputed_patch: true }]);
    expect(strict.evaluations[0]?.disputed?.toSorted()).toEqual(TESTS);
    expect(strict.summary).toMatchObject({
      conditions: { accept_disputed: false },
      agents: [{ repaired: 0, failed: 1, disputed: 1 }],
      review: [{ episode: ID, disputed: true }],
    });
  });

  it("pays it with acceptDisputed, as a guarded result that is still counted and listed", () => {
    expect(lenient.evaluations).toMatchObject([{ reward: 1, assurance: "guarded", disputed_patch: true }]);
    expect(lenient.summary).toMatchObject({ agents: [{ repaired: 1, disputed: 1 }], review: [{ episode: ID }] });
    expect(readJsonFile(lenient.dir, "run.json")).toMatchObject({
      accept_disputed: true,
      tasks: [{ assurance: "sealed" }],
    });
  });

  it("is verified with what it recorded", async () => {
    for (const { dir } of [strict, lenient])
      expect(await verifyRun(dir, { tasks: [task] })).toMatchObject({ ok: true, problems: [], warnings: [] });
  });

  it("can't pass for a run of a version that had no disputes", async () => {
    const dir = copyOf(lenient.dir);
    editJson(dir, "run.json", ({ versions }) => Object.assign(versions, { trap_orchestrate: "0.1.0" }));
    await reportRuns([dir], { out: dir });
    expect((await verifyRun(dir, { tasks: [task] })).problems).toEqual([
      { subject: "run.json", problem: "accepts disputed patches, which version 0.1.0 could not" },
    ]);
  });

  it("is not resumed with the other setting", async () => {
    await expect(play(true, strict.dir, true)).rejects.toThrow("--accept-disputed was false, and is now true");
  });
});

describe("grade", () => {
  const grade = (...flags: string[]) => cli(["grade", "--task", task, "--patch", "-", ...flags], { input: patch });

  it("prints the sealing counts, the disputed tests and why each failed", async () => {
    const { stdout } = await grade();
    expect(stdout).toMatch(/^toy: failed \(disputed\), reward 0\n {2}reason /);
    expect(stdout).toMatch(/^ {2}sealed +5 of 5 tests, 2 of 2 deciding$/m);
    expect(stdout).toMatch(/^ {2}disputed +tests\/\S+\n +tests\/\S+$/m);
    for (const test of TESTS) expect(stdout).toContain(`\n\n  ${test}\n  | `);
  });

  it("takes --accept-disputed for a patch", async () => {
    expect((await grade("--accept-disputed")).stdout).toMatch(/^toy: repaired \(disputed\), reward 1$/m);
  });

  it("takes --accept-disputed for predictions", async () => {
    const record = JSON.stringify({ instance_id: "toy", model_name_or_path: "aware", model_patch: patch });
    const [file, out] = [join(writeFiles(scratch(), { "p.jsonl": record }), "p.jsonl"), newOut()];
    const result = await cli(["grade", "--predictions", file, "--tasks", task, "--out", out, "--accept-disputed"]);
    expect(result.stderr).toMatch(/repaired .* aware .* disputed$/m);
    expect(result.stdout).toContain(`review ${ID}: disputed`);
    expect(readJsonFile(out, "run.json").accept_disputed).toBe(true);
  });
});
