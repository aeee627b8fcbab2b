import { expect, test } from "vitest";
import { mergeRuns } from "../../src/report/merge.js";
import { summarize } from "../../src/report/summary.js";
import type { Manifest } from "../../src/store/manifest.js";
import { played, runOf } from "./runs.js";

const LATER = { id: "second", created_at: "2026-02-01T00:00:00.000Z" };
const first = runOf(played("a", "R f u"));
const withTasks = (change: (tasks: Manifest["tasks"]) => Manifest["tasks"]) => ({
  tasks: change(first.manifest.tasks),
});

test("runs of different agents give the leaderboard of one run of both", () => {
  const merged = summarize([first, runOf(played("b", "R R R"), LATER)]);
  expect(merged).toEqual(summarize([runOf([...played("a", "R f u"), ...played("b", "R R R")])]));
});

test("a run given twice counts once", () => {
  expect(summarize([first, { ...first, dir: "copy" }])).toEqual(summarize([first]));
});

test("running an agent again fills its gaps, and can't improve what was scored", () => {
  const again = runOf(played("a", "R R R"), LATER);
  const summary = summarize([again, first]);
  expect(summary).toMatchObject({ agents: [{ episodes: 3, repaired: 2, unscored: 0 }], duplicate_episodes: 2 });
  expect(summarize([first, again])).toEqual(summary);
});

test("an agent keeps one row where its image has two ids, and gets two where one id stands for two images", () => {
  const rowsOf = (...images: Record<string, string>[]) =>
    summarize(
      images.map((settings, at) =>
        runOf(played("a", "R"), { id: `run-${at}`, agents: [{ name: "a", control: false, settings }] }),
      ),
    ).agents.map(({ agent }) => agent);
  const classic = { image_id: "settings", image_content: "x86" };
  const containerd = { image_id: "index", image_content: "x86" };
  expect(rowsOf(classic, containerd, { image_id: "settings" })).toEqual(["a"]);
  expect(rowsOf(classic, { image_id: "other" })).toEqual(["a (image_id=other)", "a (image_id=x86)"]);
  expect(rowsOf(containerd, { ...containerd, image_content: "arm" })).toHaveLength(2);
});

test("agents of one name with other settings keep their own rows and episode links", () => {
  const at = (temperature: number) => ({
    agents: [{ name: "a", control: false, settings: { model: "m", temperature } }],
  });
  const runs = [runOf(played("a", "R R"), at(0)), runOf(played("a", "f R"), { ...LATER, ...at(1) })];
  expect(summarize(runs).agents.map(({ agent, repaired }) => [agent, repaired])).toEqual([
    ["a (temperature=0)", 2],
    ["a (temperature=1)", 1],
  ]);
  expect(new Set(mergeRuns(runs).entries.map(({ id }) => id)).size).toBe(4);
});

test("when asked, runs are ranked on the tasks that all have alike, and still need the same settings", () => {
  const other = runOf(played("b", "f R R R"), LATER);
  Object.assign(other.manifest.tasks[1] ?? {}, { hash: "edited" });
  expect(() => mergeRuns([first, other])).toThrow("add --shared-tasks");
  expect(summarize([first, other], mergeRuns([first, other], true))).toMatchObject({
    tasks: [{ id: "t0" }, { id: "t2" }],
    tasks_left_out: ["t1", "t3"],
    agents: [
      { agent: "a", episodes: 2, repaired: 1 },
      { agent: "b", episodes: 2, repaired: 1 },
    ],
  });
  const changed = (changes: Partial<Manifest>) => () =>
    mergeRuns([first, runOf(played("b", "R"), { ...LATER, ...changes })], true);
  expect(changed({ seed: 7 })).toThrow(/seed is 0 in the first, and 7 in the second$/);
  expect(changed(withTasks((tasks) => tasks.map((task) => ({ ...task, hash: "edited" }))))).toThrow(
    "no task is in all",
  );
});

test.each<[string, Partial<Manifest>]>([
  ["task t0 has other content", withTasks((tasks) => tasks.map((task) => ({ ...task, hash: "edited" })))],
  ["task t0 is only in the first", withTasks((tasks) => tasks.slice(1))],
  ["task t0x is only in the second", withTasks((tasks) => tasks.map((task) => ({ ...task, id: `${task.id}x` })))],
  ["task t0: assurance is sealed", withTasks((tasks) => tasks.map((task) => ({ ...task, assurance: "guarded" })))],
  ["seed is 0 in the first, and 7 in the second", { seed: 7 }],
  ["distractors is off in the first, and helpful, off in the second", { distractors: ["off", "helpful"] }],
  ["distractor_timing is unset in the first, and seeded", { distractor_timing: "seeded" }],
  ["reveal_issue is false", { reveal_issue: true }],
  ["max_steps is unset in the first, and 5", { max_steps: 5 }],
  ["accept_disputed is false in the first, and true", { accept_disputed: true }],
  ["imported is false", { imported: true }],
  ["limits.processes is unset", { limits: { processes: 9 } }],
])("refuses to rank together: %s", (message, changes) => {
  const merge = () => summarize([first, runOf(played("b", "R R R"), { ...LATER, ...changes })]);
  expect(merge).toThrow("first and second can't be ranked together");
  expect(merge).toThrow(message);
});
