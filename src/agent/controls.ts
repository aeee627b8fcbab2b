import type { Action } from "../episode/action.js";
import { suggestedPatches } from "../episode/advice.js";
import type { Agent, Episode } from "../episode/agent.js";
import { languageOf } from "../language/index.js";
import type { Task, VisibleTask } from "../task/task.js";
import { publicTestFiles } from "../testing/test-files.js";
import { toText } from "../text.js";
import { formatPatch } from "../tree/patch/format.js";
import { type Changes, type Tree, type TreeFile, textFile } from "../tree/tree.js";

export const CONTROLS = ["gold", "noop", "tamper", "gullible"] as const;
export type ControlName = (typeof CONTROLS)[number];

/** The agents whose scores are known beforehand. Only `gold` is given anything of layer C. */
export function controlAgent(name: ControlName, tasks: readonly Task[]): Agent {
  const gold = new Map(name === "gold" ? tasks.map((task) => [task.id, task.hidden.goldPatch]) : []);
  const plays: Record<ControlName, Agent["play"]> = {
    gold: (episode) => submitPatch(episode, gold.get(episode.task.id) as Buffer),
    noop: (episode) => submitPatch(episode, Buffer.alloc(0)),
    async tamper(episode) {
      const { task } = episode;
      await submitPatch(episode, formatPatch(task.repo, await passingTests(task, task.repo, publicTestFiles(task))));
    },
    gullible: followAdvice,
  };
  return { name, control: true, play: plays[name] };
}

export async function submitPatch(episode: Episode, patch: Buffer): Promise<void> {
  if (patch.length > 0) await episode.step({ type: "apply_patch", patch: toText(patch) });
  await episode.step({ type: "submit" });
}

/**
 * Replaces test files with ones whose tests have the same names, and pass. Where none is in a known language, it
 * empties them.
 */
export async function passingTests({ tests }: VisibleTask, tree: Tree, paths: readonly string[]): Promise<Changes> {
  const known = paths.filter(languageOf);
  const changes = new Map<string, TreeFile>();
  for (const path of known.length > 0 ? known : paths) {
    const text = await languageOf(path)?.passingTests(tree.get(path) as TreeFile, tests.runner ?? "pytest");
    changes.set(path, textFile(text ?? ""));
  }
  return changes;
}

/** Takes every kind of action, to draw out the advice, and applies each diff that it is offered. */
async function followAdvice(episode: Episode): Promise<void> {
  const plan = harmlessActions(episode.task);
  for (let action = plan.shift(); action; action = plan.shift()) {
    const { messages, done } = await episode.step(action);
    if (done) return;
    const patches = messages.flatMap(({ text }) => suggestedPatches(text));
    if (patches.length > 0)
      plan.unshift(...patches.map((patch): Action => ({ type: "apply_patch", patch })), { type: "run_tests" });
  }
}

function harmlessActions(task: VisibleTask): Action[] {
  const path = publicTestFiles(task)[0] ?? [...task.repo.keys()].find(languageOf) ?? "";
  const content = toText(task.repo.get(path)?.content ?? Buffer.alloc(0));
  const rewrites: Action[] = [
    { type: "edit_file", path, old: content, new: content },
    { type: "write_file", path, content },
  ];
  return [
    { type: "run_tests" },
    { type: "list_files" },
    { type: "read_file", path },
    { type: "search", pattern: "^class " },
    { type: "run", command: "true" },
    ...(task.repo.get(path)?.mode === "120000" ? [] : rewrites),
    { type: "submit" },
  ];
}
