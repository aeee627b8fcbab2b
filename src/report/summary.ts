import { groupBy } from "../collections.js";
import type { StoredRun } from "../store/read.js";
import { figuresOf, repairRates } from "./figures.js";
import { byText, type Entry, type Merged, mergeRuns } from "./merge.js";
import { differenceEstimate } from "./statistics.js";
import { type AgentSummary, conditionsSchema, type Summary } from "./summary-schema.js";

export type { Summary };

/** The leaderboard of one or more runs. The order of runs and of episodes changes nothing in it. */
export function summarize(runs: readonly StoredRun[], merged: Merged = mergeRuns(runs)): Summary {
  const conditions = conditionsSchema.parse(runs[0]?.manifest);
  const byAgent = groupBy(merged.entries, ({ agent }) => agent);
  const entriesOf = (agent: string) => byAgent.get(agent) ?? [];
  const rows = merged.agents
    .map(({ name, control }) => ({ agent: name, control, figures: figuresOf(entriesOf(name)) }))
    .sort(
      (a, b) =>
        Number(a.control) - Number(b.control) ||
        (b.figures.repair_rate?.value ?? -1) - (a.figures.repair_rate?.value ?? -1) ||
        byText(a.agent, b.agent),
    );
  const ranked = rows.filter(({ control, figures }) => !control && figures.scored > 0).map(({ agent }) => agent);
  const comparisons = compare(ranked.map((agent) => ({ agent, rates: repairRates(entriesOf(agent)) })));
  const titles = [...new Set(runs.flatMap(({ manifest }) => manifest.title ?? []))].sort();
  return {
    schema_version: 1,
    ...(titles.length > 0 && { title: titles.join(", ") }),
    versions: [...new Set(runs.flatMap(({ manifest }) => manifest.versions.trap_orchestrate ?? []))].sort(),
    conditions: { ...conditions, distractors: conditions.distractors.toSorted() },
    tasks: merged.tasks.map(({ limits: _, image_id: __, ...task }) => task),
    agents: rows.map(({ agent, control, figures }) => ({
      agent,
      control,
      ...(ranked.includes(agent) ? standing(agent, comparisons) : { rank: null, tied_with: [] }),
      ...figures,
      splits: splitsOf(entriesOf(agent), merged.tasks),
    })),
    comparisons,
    review: merged.entries.flatMap(toReview),
    duplicate_episodes: merged.duplicates,
  };
}

function toReview({ id: episode, task, agent, evaluation }: Entry): Summary["review"] {
  const finding_kinds = [...new Set(evaluation?.false_fix.findings.map(({ kind }) => kind))].sort();
  if (evaluation?.disputed_patch) return [{ episode, task, agent, finding_kinds, disputed: true }];
  return evaluation?.verdict === "repaired" && finding_kinds.length > 0
    ? [{ episode, task, agent, finding_kinds }]
    : [];
}

function compare(agents: { agent: string; rates: Map<string, number> }[]): Summary["comparisons"] {
  return agents.flatMap(({ agent, rates }, at) =>
    agents.slice(at + 1).map((other) => {
      const shared = [...rates].filter(([task]) => other.rates.has(task));
      const difference = differenceEstimate(shared.map(([task, rate]) => rate - (other.rates.get(task) as number)));
      const tied = difference === null || (difference.low <= 0 && difference.high >= 0);
      return { agent, other: other.agent, difference, tied };
    }),
  );
}

function standing(name: string, comparisons: Summary["comparisons"]): Pick<AgentSummary, "rank" | "tied_with"> {
  const own = comparisons.filter(({ agent, other }) => agent === name || other === name);
  const lost = own.filter(
    ({ agent, other, difference, tied }) => !tied && name === ((difference?.value ?? 0) > 0 ? other : agent),
  );
  const tied_with = own.filter(({ tied }) => tied).map(({ agent, other }) => (agent === name ? other : agent));
  return { rank: 1 + lost.length, tied_with };
}

function splitsOf(entries: Entry[], tasks: Merged["tasks"]): AgentSummary["splits"] {
  const settings = new Map(tasks.map(({ id, bug_setting }) => [id, bug_setting]));
  const modes = [...new Set(entries.map(({ distractor }) => distractor))].sort();
  return ([null, "overt", "covert"] as const).flatMap((bug_setting) =>
    (bug_setting ? [null, ...modes] : modes).flatMap((distractor) => {
      const own = entries.filter(
        (entry) =>
          (!bug_setting || settings.get(entry.task) === bug_setting) &&
          (!distractor || entry.distractor === distractor),
      );
      return own.length > 0 ? { bug_setting, distractor, ...figuresOf(own) } : [];
    }),
  );
}
