import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { type Agent, InfrastructureError, Runner, type RunnerOptions } from "../../src/index.js";
import { cli } from "../support/cli.js";
import { containersOf } from "../support/engine.js";
import { ADVICE, newOut, outcomesOf, readJsonFile, runIdOf, until } from "../support/runs.js";
import { writeTask } from "../support/tasks.js";
import { copyOf, editJson } from "./edit.js";

it("a run that is killed at 20 seeded moments, and resumed, gives the results of an unbroken one", async () => {
  const args = [
    "--tasks",
    writeTask({ files: { "distractor.yaml": ADVICE } }),
    "--attempts",
    "4",
    "--parallel",
    "3",
    "--seed",
    "3",
  ];
  const [whole, broken] = [newOut(), newOut()];
  const began = Date.now();
  await cli([...args, "--out", whole]);
  // In proportion to this machine's pace, so that the kills fall on every phase and the run still isn't over.
  const perEpisode = (Date.now() - began) / 16;
  let cutShort = 0;
  for (const moment of fc.sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), { seed: 20, numRuns: 20 })) {
    const child = cli([...args, "--out", broken, "--resume"]);
    await Promise.race([child, new Promise((resolve) => child.stderr.once("data", resolve))]);
    await sleep((moment / 1000) ** 2 * 3.5 * perEpisode);
    child.kill("SIGKILL");
    if ((await child).signal === "SIGKILL") cutShort++;
  }
  expect(cutShort).toBeGreaterThanOrEqual(10);
  expect((await cli([...args, "--out", broken, "--resume"])).exitCode).toBe(0);
  expect(await outcomesOf(broken)).toEqual(await outcomesOf(whole));
  const filesIn = (dir: string) => readdirSync(dir, { recursive: true }).sort();
  expect(filesIn(broken)).toEqual(filesIn(whole));
  const id = await runIdOf(broken);
  await until(async () => (await containersOf(id)).length === 0);
}, 600_000);

describe("--resume", () => {
  const played: number[] = [];
  let outage = true;
  const agent: Agent = {
    name: "flaky-service",
    settings: { temperature: 0 },
    async play(episode) {
      played.push(episode.attempt);
      if (outage && episode.attempt === 2) throw new InfrastructureError("the model's service is down");
      await episode.step({ type: "submit" });
    },
  };
  const options: RunnerOptions = {
    tasks: [writeTask()],
    agents: [agent],
    distractors: ["off"],
    attempts: 3,
    out: newOut(),
  };
  const resume = (changed: RunnerOptions = {}) => new Runner({ ...options, resume: true, ...changed }).run();

  it("plays only what is unscored, and only grades again what was played to its end", async () => {
    const { dir, evaluations } = await new Runner(options).run();
    expect(evaluations.map(({ reward, reason }) => [reward, reason])).toEqual([
      [0, null],
      [null, "the model's service is down"],
      [0, null],
    ]);
    const third = join(dir, "episodes/toy.flaky-service.off.3");
    const trajectory = readFileSync(join(third, "trajectory.json"));
    rmSync(join(third, "evaluation.json"));
    [outage, played.length] = [false, 0];
    expect((await resume()).evaluations.map(({ reward }) => reward)).toEqual([0, 0, 0]);
    expect(played).toEqual([2]);
    expect(readFileSync(join(third, "trajectory.json"))).toEqual(trajectory);
  });

  it("records a new version or image for the episodes that it works on, and for no others", async () => {
    const out = copyOf(options.out as string);
    const resumedWith = () => readJsonFile(out, "run.json").episodes.map(({ resumed_with }) => resumed_with);
    expect(resumedWith()).toEqual([undefined, undefined, undefined]);
    const { versions, tasks } = readJsonFile(out, "run.json");
    editJson(out, "run.json", (manifest) => {
      manifest.versions.trap_orchestrate = "0.2.0";
      Object.assign(manifest.tasks[0], { image_id: "sha256:earlier", image_content: undefined });
    });
    rmSync(join(out, "episodes/toy.flaky-service.off.2"), { recursive: true });
    await resume({ out });
    expect(resumedWith()).toEqual([undefined, { versions, image_id: tasks[0].image_id }, undefined]);
    expect(readJsonFile(out, "run.json").tasks[0].image_id).toBe("sha256:earlier");
  });

  it.each([
    [{ tasks: [writeTask({ config: { title: "edited" } })] }, /task toy has changed/],
    [{ agents: ["noop"] }, /agent flaky-service is missing\n {2}agent noop is new/],
    [{ agents: [{ ...agent, settings: { temperature: 1 } }] }, /agent flaky-service: temperature was 0, and is now 1/],
    [{ seed: 5, revealIssue: true }, /--seed was 0, and is now 5\n {2}--reveal-issue was false/],
  ])("refuses a change by name (%#)", async (changed, message) => {
    await expect(resume(changed)).rejects.toThrow(message);
  });
});
