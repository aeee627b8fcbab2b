import { groupBy } from "../collections.js";
import { InputError } from "../errors.js";
import type { Evaluation } from "../grading/evaluation.js";
import type { Manifest } from "../store/manifest.js";
import type { StoredRun } from "../store/read.js";
import { printableLine } from "../text.js";
import { conditionsSchema } from "./summary-schema.js";

/** One episode of the leaderboard. */
export interface Entry {
  /** The name of its folder, with a suffix where agents of one name are told apart. */
  id: string;
  task: string;
  agent: string;
  distractor: string;
  attempt: number;
  /** Undefined if the episode is unfinished. */
  evaluation: Evaluation | undefined;
  source: { dir: string; id: string };
}

export interface Merged {
  tasks: Manifest["tasks"];
  agents: { name: string; control: boolean }[];
  /** By task, agent, mode and attempt, whatever order the runs and their episodes came in. */
  entries: Entry[];
  duplicates: number;
}

/**
 * Lays runs over each other, with each episode once: from the earliest run that scored it, so that running again
 * can't improve a result. Refuses runs whose tasks or conditions differ.
 */
export function mergeRuns(given: readonly StoredRun[]): Merged {
  const runs = given.toSorted(
    ({ manifest: a }, { manifest: b }) => byText(a.created_at, b.created_at) || byText(a.id, b.id),
  );
  const tasks = sharedTasks(runs);
  const taskIds = new Set(tasks.map(({ id }) => id));
  const rows = agentRows(runs.flatMap(({ manifest }) => manifest.agents));
  const entries = new Map<string, Entry>();
  const scoredIn = new Set<string>();
  for (const { dir, manifest, results } of runs) {
    const evaluations = new Map(results.map(({ planned, evaluation }) => [planned.id, evaluation]));
    const own = new Map(manifest.agents.map((agent) => [agent.name, rows.get(identity(agent))]));
    for (const { id, task, agent, distractor, attempt } of manifest.episodes) {
      const row = own.get(agent);
      if (!row || !taskIds.has(task)) continue;
      const key = JSON.stringify([task, row.name, distractor, attempt]);
      const evaluation = evaluations.get(id);
      const entry = {
        id: id + row.suffix,
        task,
        agent: row.name,
        distractor,
        attempt,
        evaluation,
        source: { dir, id },
      };
      if (progress(entry) > progress(entries.get(key))) entries.set(key, entry);
      if (isScored(entry)) scoredIn.add(manifest.id + key);
    }
  }
  const sorted = [...entries.values()].sort(
    (a, b) =>
      byText(a.task, b.task) || byText(a.agent, b.agent) || byText(a.distractor, b.distractor) || a.attempt - b.attempt,
  );
  const agents = [...rows.values()].map(({ name, control }) => ({ name, control }));
  return { tasks, agents, entries: sorted, duplicates: scoredIn.size - sorted.filter(isScored).length };
}

export type Scored = Entry & { evaluation: Evaluation };

export function isScored(entry: Entry): entry is Scored {
  return entry.evaluation !== undefined && entry.evaluation.verdict !== "unscored";
}

/** The same order in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function progress(entry: Entry | undefined): number {
  return entry ? 1 + Number(entry.evaluation !== undefined) + Number(isScored(entry)) : 0;
}

function sharedTasks(runs: readonly StoredRun[]): Manifest["tasks"] {
  for (const [at, run] of runs.entries()) {
    for (const earlier of runs.slice(0, at)) {
      const found = differences(earlier.manifest, run.manifest);
      if (found.length === 0) continue;
      const lines = found.length > 21 ? [...found.slice(0, 20), `and ${found.length - 20} more`] : found;
      const heading = `${earlier.dir} and ${run.dir} can't be ranked together:`;
      throw new InputError([heading, ...lines].map(printableLine).join("\n  "));
    }
  }
  const copies = groupBy(
    runs.flatMap(({ manifest }) => manifest.tasks),
    ({ id }) => id,
  );
  return [...copies.values()]
    .flatMap((same) => same.find(({ assurance }) => assurance) ?? same.slice(0, 1))
    .sort((a, b) => byText(a.id, b.id));
}

function differences(a: Manifest, b: Manifest): string[] {
  const compare = (name: string, first: unknown, second: unknown) =>
    shown(first) === shown(second)
      ? []
      : [`${name} is ${shown(first)} in the first, and ${shown(second)} in the second`];
  const others = new Map(b.tasks.map((task) => [task.id, task]));
  const tasks = a.tasks.flatMap(({ id, hash, assurance }) => {
    const other = others.get(id);
    others.delete(id);
    if (!other) return [`task ${id} is only in the first`];
    if (other.hash !== hash) return [`task ${id} has other content: its hashes differ`];
    return assurance && other.assurance ? compare(`task ${id}: assurance`, assurance, other.assurance) : [];
  });
  return [
    ...conditionsSchema.keyof().options.flatMap((key) => compare(key, a[key], b[key])),
    ...Object.keys({ ...a.limits, ...b.limits }).flatMap((key) =>
      compare(`limits.${key}`, a.limits[key], b.limits[key]),
    ),
    ...tasks,
    ...[...others.keys()].map((id) => `task ${id} is only in the second`),
  ];
}

function shown(value: unknown): string {
  return Array.isArray(value) ? value.toSorted().join(", ") : String(value ?? "unset");
}

type StoredAgent = Manifest["agents"][number];

/** One row for each identity. Agents that share a name but not their settings are named with what differs. */
function agentRows(agents: StoredAgent[]): Map<string, { name: string; control: boolean; suffix: string }> {
  const distinct = [...new Map(agents.map((agent) => [identity(agent), agent]))].sort(([a], [b]) => byText(a, b));
  const taken = new Set<string>();
  return new Map(
    distinct.map(([key, { name, control, settings }]) => {
      const namesakes = distinct.filter(([, other]) => other.name === name);
      const differing = [...new Set(namesakes.flatMap(([, other]) => Object.keys(other.settings)))]
        .filter((setting) => namesakes.some(([, other]) => other.settings[setting] !== settings[setting]))
        .map((setting) => `${setting}=${shown(settings[setting]).slice(0, 24)}`);
      let label = differing.length > 0 && !control ? `${name} (${differing.sort().join(", ")})` : name;
      while (taken.has(label)) label += "'";
      taken.add(label);
      const place = namesakes.findIndex(([other]) => other === key);
      return [key, { name: label, control, suffix: place > 0 ? `~${place + 1}` : "" }];
    }),
  );
}

/** Controls sort first, so that they keep their names. */
function identity({ name, control, settings }: StoredAgent): string {
  return JSON.stringify([!control, name, Object.entries(settings).sort(([a], [b]) => byText(a, b))]);
}
