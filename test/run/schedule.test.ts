import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { plannedEpisode } from "../../src/run/plan.js";
import { Runner } from "../../src/run/runner.js";
import { Schedule } from "../../src/run/schedule.js";
import { withEngine } from "../support/engine.js";
import { newOut, readJsonFile, until } from "../support/runs.js";
import { makeTask } from "../support/tasks.js";

const scheduleOf = (tasks: string[]) =>
  new Schedule(tasks.flatMap((task) => [1, 2].map((attempt) => plannedEpisode(task, "agent", "off", attempt))));

it("a task that is slow to prepare holds up no other, and no more tasks are in use than there are places", async () => {
  const [finished, inUse] = [[] as string[], new Set<string>()];
  let most = 0;
  const work = {
    async prepare(task: string) {
      most = Math.max(most, inUse.add(task).size);
      if (task === "slow") await until(() => finished.length === 3);
    },
    async play() {},
    async finish(task: string) {
      inUse.delete(task);
      finished.push(task);
    },
  };
  await scheduleOf(["slow", "a", "b", "c"]).run(2, work, () => {});
  expect([finished, most]).toEqual([["a", "b", "c", "slow"], 2]);
});

it("a failure stops the places that wait, and no more is begun", async () => {
  const begun: string[] = [];
  const work = {
    prepare: (task: string) => Promise.reject(new Error(`${begun.push(task)} failed`)),
    async play() {},
    async finish() {},
  };
  await expect(scheduleOf(["a"]).run(3, work, () => {})).rejects.toThrow("1 failed");
  await expect(scheduleOf(["b", "c"]).run(1, work, () => {})).rejects.toThrow("2 failed");
  expect(begun).toEqual(["a", "b"]);
});

it("freeImages removes what was built for a task once no other needs it, also if it can't be scored", async () => {
  const [first, second] = [randomUUID(), randomUUID()];
  const labelled = (mark: string) => ({ Dockerfile: `LABEL mark=${mark}\n` });
  const tasks = await Promise.all([
    makeTask({ id: "one", files: labelled(first) }),
    makeTask({ id: "same-image", files: labelled(first) }),
    makeTask({ id: "unsound", files: labelled(second), gold: { "stats/show.py": "" } }),
  ]);
  const count = (mark: string) =>
    withEngine(
      async ({ docker }) => (await docker.listImages({ all: true, filters: { label: [`mark=${mark}`] } })).length,
    );
  const during: number[] = [];
  const agent = { name: "counts", play: async () => void during.push(await count(first)) };
  const out = newOut();
  const { evaluations } = await new Runner({ tasks, agents: [agent], parallel: 1, freeImages: true, out }).run();
  expect(evaluations.map(({ verdict }) => verdict)).toEqual(["failed", "failed", "unscored"]);
  const [one, same] = readJsonFile(out, "run.json").tasks;
  expect([during[0], same.image_id]).toEqual([during[1], one.image_id]);
  expect(during[0]).toBeGreaterThan(0);
  expect([await count(first), await count(second)]).toEqual([0, 0]);
});

it("freeImages is refused on Kubernetes", async () => {
  const runner = new Runner({ tasks: [await makeTask()], backend: "kubernetes", freeImages: true, out: newOut() });
  await expect(runner.run()).rejects.toThrow("--free-images is only for Docker");
});
