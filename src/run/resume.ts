import { isDeepStrictEqual } from "node:util";
import { InputError } from "../errors.js";
import { type ImageRecord, isSameImage, withOneIdForEachImage } from "../store/images.js";
import type { Manifest, PlannedEpisode } from "../store/manifest.js";

const SETTINGS = {
  seed: "--seed",
  attempts: "--attempts",
  distractors: "--distractor",
  distractor_model: "--distractor-model",
  distractor_timing: "--distractor-timing",
  reveal_issue: "--reveal-issue",
  max_steps: "--max-steps",
  max_seconds: "--max-seconds",
  accept_disputed: "--accept-disputed",
  backend: "--backend",
  runtime: "--runtime",
  allow_missing_limits: "--allow-missing-limits",
  imported: "--predictions",
  served: "being stored by serve",
} as const;

/** Refuses to resume a run with anything changed that could decide a result, and names each change. */
export function checkUnchanged(dir: string, earlier: Manifest, now: Manifest): void {
  const changes = Object.entries(SETTINGS).flatMap(([key, flag]) =>
    compare(flag, earlier[key as keyof Manifest], now[key as keyof Manifest]),
  );

  const tasks = pair(earlier.tasks, now.tasks, (task) => task.id);
  for (const [id, was, is] of tasks) {
    if (!was || !is) changes.push(`task ${id} ${was ? "is missing" : "is new"}`);
    else if (was.hash !== is.hash) changes.push(`task ${id} has changed`);
  }
  const comparable = withOneIdForEachImage([...earlier.agents, ...now.agents]);
  const agents = pair(earlier.agents.map(comparable), now.agents.map(comparable), (agent) => agent.name);
  for (const [name, was, is] of agents) {
    if (!was || !is) changes.push(`agent ${name} ${was ? "is missing" : "is new"}`);
    else {
      const keys = Object.keys({ ...was.settings, ...is.settings });
      changes.push(...keys.flatMap((key) => compare(`agent ${name}: ${key}`, was.settings[key], is.settings[key])));
    }
  }
  if (changes.length === 0) return;
  const listed = changes.slice(0, 20).map((change) => `\n  ${change}`);
  throw new InputError(
    `${dir}: --resume needs the tasks, agents and settings that the run began with:${listed.join("")}`,
  );
}

type ResumedWith = NonNullable<PlannedEpisode["resumed_with"]>;

/** What a resumed run works with now, if that isn't what it began with. An upgrade is allowed, and goes on record. */
export function changedSince(
  versions: Manifest["versions"],
  task: ImageRecord,
  now: ResumedWith & ImageRecord,
): ResumedWith | undefined {
  const isUnchanged = isDeepStrictEqual(now.versions, versions) && isSameImage(task, now);
  return isUnchanged ? undefined : { versions: now.versions, image_id: now.image_id };
}

function compare(name: string, was: unknown, is: unknown): string[] {
  const [before, after] = [was, is].map((value) =>
    value == null ? "unset" : Array.isArray(value) ? value.toSorted().join(", ") : String(value),
  );
  return before === after ? [] : [`${name} was ${before}, and is now ${after}`];
}

function pair<T>(earlier: T[], now: T[], key: (item: T) => string): [string, T | undefined, T | undefined][] {
  const [was, is] = [earlier, now].map((items) => new Map(items.map((item) => [key(item), item]))) as [
    Map<string, T>,
    Map<string, T>,
  ];
  return [...new Set([...was.keys(), ...is.keys()])].map((name) => [name, was.get(name), is.get(name)]);
}
