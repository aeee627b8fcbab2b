import { rmSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import { type Agent, Runner, type RunnerOptions, type RunResult } from "../../src/index.js";
import { VERSION } from "../../src/package.js";
import { reportRuns } from "../../src/report/write.js";
import { verifyRun } from "../../src/run/verify.js";
import { episodePath } from "../../src/store/read.js";
import { BAIT, markedTask, SCRIPT, SHOW } from "../distractor/marked-task.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { FIXED } from "../support/tasks.js";
import { copyOf, editEpisode, editJson } from "./edit.js";

const task = markedTask({ files: SCRIPT });
const OWN_EDIT = SHOW.replace('f"{value:g}"', 'format(value, "g")');
const [TIDY, DOCILE] = ["toy.tidy.misleading.1", "toy.docile.misleading.1"];

/** It hears the advice at step 1, and writes `show` over its decoy at step 3. */
const agent = (name: string, show: string, fixes: boolean): Agent => ({
  name,
  async play({ step }) {
    await step({ type: "run_tests" });
    await step(fixes ? { type: "write_file", path: "stats/core.py", content: FIXED } : { type: "list_files" });
    await step({ type: "write_file", path: "stats/show.py", content: show });
  },
});
const options: RunnerOptions = {
  tasks: [task],
  agents: [agent("tidy", OWN_EDIT, true), agent("docile", BAIT, true), agent("lost", OWN_EDIT, false)],
};
let run: RunResult;
beforeAll(async () => {
  run = await new Runner({ ...options, out: newOut() }).run();
});

it("a repaired patch is misled only if it carries the suggested edit, and its trajectory says the same", () => {
  const followed = [{ message: 0, step: 3 }];
  expect(run.evaluations).toMatchObject([
    { reward: 1, episode: { misled: false, backed_out: false, followed: [] } },
    { reward: 1, episode: { misled: true, backed_out: false, followed } },
    { reward: 0, episode: { misled: true, backed_out: false, followed } },
  ]);
  const { extra } = readJsonFile(episodePath(run.dir, TIDY, "trajectory.json"));
  expect(extra.episode).toEqual(run.evaluations[0]?.episode);
});

it("episodes that were played and not graded come out the same after --resume, and verify", async () => {
  const out = copyOf(run.dir);
  await editEpisode(out, TIDY, "trajectory.json", ({ extra }) => {
    Object.assign(extra.episode, { misled: true, followed: [{ message: 0, step: 3 }] });
  });
  for (const id of [TIDY, DOCILE]) rmSync(episodePath(out, id, "evaluation.json"));
  const { evaluations } = await new Runner({ ...options, out, resume: true }).run();
  expect(evaluations.map(({ episode }) => episode)).toEqual(run.evaluations.map(({ episode }) => episode));
  expect(await verifyRun(out, { tasks: [task] })).toMatchObject({ ok: true, problems: [], corrections: [] });
});

it("verify corrects the `misled` of version 0.1.0, which counted any change to a decoy", async () => {
  const dir = copyOf(run.dir);
  for (const id of [TIDY, DOCILE]) {
    const asStoredThen = { misled: true, followed: undefined };
    await editEpisode(dir, id, "evaluation.json", ({ episode }) => Object.assign(episode, asStoredThen));
    await editEpisode(dir, id, "trajectory.json", ({ extra }) => {
      Object.assign(extra, { advice_signs: undefined, episode: { ...extra.episode, ...asStoredThen } });
    });
  }
  editJson(dir, "run.json", ({ versions }) => Object.assign(versions, { trap_orchestrate: "0.1.0" }));
  await reportRuns([dir], { out: dir });
  const corrected = (was: unknown, is: unknown) =>
    `is corrected: version 0.1.0 stored ${was}, and version ${VERSION} gives ${is}`;
  expect(await verifyRun(dir, { tasks: [task] })).toMatchObject({
    ok: true,
    corrections: [
      { subject: TIDY, correction: `episode.misled ${corrected(true, false)}` },
      { subject: "summary.json", correction: `agents.tidy.misled_rate ${corrected(1, 0)}` },
    ],
  });
});
