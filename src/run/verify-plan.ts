import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Manifest } from "../store/manifest.js";
import type { Task } from "../task/task.js";
import { plannedEpisode } from "./plan.js";
import { isBefore } from "./verify-compare.js";

/** Checks run.json against itself, its tasks and its folder, so that no episode can be quietly dropped or doubled. */
export async function planProblems(
  dir: string,
  manifest: Manifest,
  tasks: ReadonlyMap<string, Task>,
): Promise<{ subject: string; problem: string }[]> {
  const problems: { subject: string; problem: string }[] = [];
  const report = (subject: string, problem: string) => problems.push({ subject, problem });
  for (const { id, hash, bug_setting } of manifest.tasks) {
    const task = tasks.get(id);
    if (!task)
      report(id, `no task has its hash, ${hash.slice(0, 12)}; give the folder of the unchanged task with --tasks`);
    else if (task.hidden.metadata.bug_setting !== bug_setting)
      report(id, "its bug_setting in run.json is not the task's");
  }
  const [taskIds, agentNames] = [
    new Set(manifest.tasks.map(({ id }) => id)),
    new Set(manifest.agents.map(({ name }) => name)),
  ];
  const listed = new Set<string>();
  for (const { id, task, agent, distractor, attempt } of manifest.episodes) {
    const fits =
      taskIds.has(task) && agentNames.has(agent) && plannedEpisode(task, agent, distractor, attempt).id === id;
    if (listed.has(id) || !fits) report(id, "its entry in run.json was edited");
    listed.add(id);
  }
  const planned = taskIds.size * agentNames.size * manifest.distractors.length * manifest.attempts;
  if (!manifest.imported && !manifest.served && listed.size !== planned)
    report("run.json", `lists ${listed.size} episodes, and its settings make ${planned}`);
  // The files of such a run may lack every mention of a dispute, so nothing else would show that one was paid.
  const version = manifest.versions.trap_orchestrate;
  if (manifest.accept_disputed && isBefore(version, "0.2.0"))
    report("run.json", `accepts disputed patches, which version ${version} could not`);
  const folders = await readdir(join(dir, "episodes")).catch(() => []);
  for (const name of folders) if (!listed.has(name) && !name.startsWith(".")) report(name, "is not listed in run.json");
  return problems;
}
