import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { type Agent, Runner } from "../../src/index.js";
import { VERSION } from "../../src/package.js";
import { reportRuns } from "../../src/report/write.js";
import { verifyRun } from "../../src/run/verify.js";
import { cli } from "../support/cli.js";
import { ADVICE, newOut } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { writeTask } from "../support/tasks.js";
import { copyOf, editEpisode, editJson } from "./edit.js";

const NOOP = "toy.noop.misleading.1";
const original = newOut();
let task: string;

beforeAll(async () => {
  task = writeTask({ files: { "distractor.yaml": ADVICE } });
  const dice: Agent = {
    name: "dice",
    play: async (episode) => void (await episode.step({ type: "run", command: "date +%N >roll" })),
  };
  const latin: Agent = {
    name: "latin",
    play: async (episode) => void (await episode.step({ type: "write_file", path: "x", content: "caf\udce9" })),
  };
  await new Runner({ tasks: [task], agents: ["gold", "noop", dice, latin], out: original }).run();
});

function edit(path: string, from: string | RegExp, to: string): void {
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
}

const problemsOf = async (dir: string, options = {}) =>
  (await verifyRun(dir, { tasks: [task], ...options })).problems.map(
    ({ subject, problem }) => `${subject}: ${problem}`,
  );

it("holds for a copy, finds a renamed task by its hash, and only warns of a rebuilt image", async () => {
  const [dir, tasks] = [copyOf(original), scratch()];
  renameSync(writeTask({ files: { "distractor.yaml": ADVICE } }), join(tasks, "renamed"));
  edit(join(dir, "run.json"), /(?<="image_content": ")\w+/, "other");
  expect(await cli(["verify", dir, "--tasks", tasks])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^warning: toy: its image was rebuilt.*\nAll 4 results hold/),
  });
});

it("names a forged result, even with its checksum made to match", async () => {
  const dir = copyOf(original);
  await editEpisode(dir, NOOP, "evaluation.json", (evaluation) => Object.assign(evaluation, { reward: 1 }));
  expect(await cli(["verify", dir, "--tasks", task])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`${NOOP}: reward is stored as 1, and comes out as 0`),
  });
});

it("fails a forged verdict that is passed off as an earlier version's, and names both versions", async () => {
  const dir = copyOf(original);
  const paid = { verdict: "repaired", reward: 1, repaired: true };
  await editEpisode(dir, NOOP, "evaluation.json", (evaluation) => Object.assign(evaluation, paid));
  editJson(dir, "run.json", ({ versions }) => Object.assign(versions, { trap_orchestrate: "0.1.0" }));
  await reportRuns([dir], { out: dir });
  expect(await cli(["verify", dir, "--tasks", task])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(
      `${NOOP}: verdict is corrected: version 0.1.0 stored "repaired", and version ${VERSION} gives "failed"`,
    ),
  });
});

it("passes over the text of failures, and warns once for a task of another number of sealed tests", async () => {
  const dir = copyOf(original);
  for (const id of [NOOP, "toy.dice.misleading.1"]) {
    await editEpisode(dir, id, "evaluation.json", ({ sealing, failures }) => {
      sealing.sealed--;
      failures["tests/test_public.py::test_even"] += " at 0x7f00";
    });
  }
  expect(await verifyRun(dir, { tasks: [task] })).toMatchObject({
    ok: true,
    warnings: ["toy: sealing.sealed is stored as 4, and comes out as 5"],
  });
});

it("names what is edited, missing or unlisted, and a summary that doesn't follow", async () => {
  const dir = copyOf(original);
  edit(join(dir, "episodes/toy.gold.misleading.1/patch.diff"), /^/, "\n");
  rmSync(join(dir, "episodes", NOOP, "evaluation.json"));
  cpSync(join(dir, "episodes", NOOP), join(dir, "episodes/extra"), { recursive: true });
  expect(await problemsOf(dir)).toEqual([
    "extra: is not listed in run.json",
    "toy.gold.misleading.1: patch.diff was edited",
    `${NOOP}: evaluation.json is missing`,
    expect.stringMatching(/^summary\.json: .* is stored as/),
  ]);
});

it("says so when it has no task with the run's hash", async () => {
  expect(await problemsOf(original, { tasks: [writeTask()] })).toEqual([
    expect.stringMatching(/^toy: no task has its hash/),
  ]);
});

it("with --replay, names the episode whose actions give another patch", async () => {
  expect(await problemsOf(original, { replay: true })).toEqual([
    "toy.dice.misleading.1: its actions, played again, give another patch",
  ]);
});
