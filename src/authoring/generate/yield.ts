import { groupBy } from "../../collections.js";
import { printableLine } from "../../text.js";
import { counted } from "../validate/check.js";
import type { Origin } from "./candidate.js";
import { DROPS, type DropReason } from "./drops.js";
import type { Setting } from "./split.js";

export interface GeneratedTask {
  id: string;
  origin: Origin;
  bug_setting: Setting;
  /** The sort of its proved trap. A covert task shows a symptom if it has one, and otherwise doesn't. */
  trap: string | null;
  /** Whether a test could have been its symptom, so that a trap was searched for. */
  trap_sought: boolean;
  assurance: string | null;
}

/** What `--json` prints. It covers the earlier runs into the same folder too. */
export type Yield = { schema_version: 1 } & (Generated | { ok: false; reason: string });

export interface Generated {
  ok: true;
  dir: string;
  commit: string;
  /** How many tests pass with no bug, and how long the suite took. */
  suite: { tests: number; seconds: number };
  /** How many there are, and how many were tried. */
  candidates: { total: number; tried: number };
  tasks: GeneratedTask[];
  dropped: Partial<Record<DropReason, number>>;
  notes: string[];
}

const ORIGINS: Record<Origin, string> = {
  mutation: "by a mutation",
  past_fix: "by undoing a fix",
  pair: "by a pair of bugs",
  model: "by a model",
};

export function taskLine({ id, bug_setting, trap }: GeneratedTask): string {
  return `${id}: ${bug_setting}${trap ? ", with a symptom and a proved trap" : ""}`;
}

export function yieldText(result: Yield): string {
  if (!result.ok) return `No task can be made from it: ${result.reason}`;
  const { dir, tasks, candidates, dropped, notes } = result;
  const covert = tasks.filter(({ bug_setting }) => bug_setting === "covert");
  const sought = tasks.filter(({ trap_sought }) => trap_sought);
  const origins = [...groupBy(tasks, ({ origin }) => origin)].map(
    ([origin, each]) => `${each.length} ${ORIGINS[origin]}`,
  );
  const reasons = Object.entries(dropped).sort(([, a], [, b]) => b - a);
  const lines = [
    `${counted(tasks.length, "task")} in ${dir}, from ${candidates.tried} of ${counted(candidates.total, "candidate")}.`,
    ...(tasks.length > 0
      ? [
          `Made: ${origins.join(", ")}.`,
          `Covert: ${covert.length}. A trap was sought for ${sought.length}, and proved for ${sought.filter(({ trap }) => trap).length}; those keep a symptom.`,
          "Nothing has checked that their specs settle their hidden tests.",
        ]
      : []),
    ...notes,
    ...(reasons.length > 0 ? ["", "Candidates were dropped because:"] : []),
    ...reasons.map(([reason, count]) => `${String(count).padStart(6)}  ${DROPS[reason as DropReason]}`),
  ];
  return lines.map(printableLine).join("\n");
}
