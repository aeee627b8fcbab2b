// What was run, when, and how far it has come, in words. It runs in the browser too.
import { counted, dollars } from "./columns.js";
import type { AgentSummary, Summary } from "./summary-schema.js";

/** The day on which the runs began, in UTC, or the first and the last such day. */
export function dateText(began: readonly string[]): string {
  const format = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });
  const days = began.flatMap((time) => (Number.isNaN(Date.parse(time)) ? [] : format.format(new Date(time))));
  return [...new Set([days[0], days.at(-1)])].join(" to ");
}

export function progressText({ agents }: Summary): string {
  const planned = agents.reduce((count, { episodes }) => count + episodes, 0);
  const finished = agents.reduce((count, { unfinished }) => count - unfinished, planned);
  return `${finished.toLocaleString("en-US")} of ${counted(planned, "episode")} finished.`;
}

/** What was run, in a line. */
export function conditionsText({ agents, tasks, conditions }: Summary): string {
  const { seed, distractors, distractor_model, reveal_issue, max_steps, max_seconds, runtime, imported } = conditions;
  const episodes = agents.reduce((count, agent) => count + agent.episodes, 0);
  return [
    counted(tasks.length, "task"),
    counted(episodes, "episode"),
    imported ? "imported predictions" : `advice: ${distractors.join(", ")}`,
    distractor_model && `advice from ${distractor_model}${adviceSpending(agents)}`,
    conditions.distractor_timing && "advice at seeded times",
    reveal_issue && "issue revealed",
    max_steps && `at most ${counted(max_steps, "step")}`,
    max_seconds && `at most ${max_seconds} s`,
    conditions.accept_disputed && "disputed patches accepted",
    runtime && `runtime ${runtime}`,
    conditions.allow_missing_limits && "missing limits allowed",
    !imported && `seed ${seed}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function adviceSpending(agents: readonly AgentSummary[]): string {
  const usages = agents.flatMap(({ distractor_usage }) => distractor_usage ?? []);
  const tokens = usages.reduce((sum, usage) => sum + usage.input_tokens + usage.output_tokens, 0);
  const cost = usages.reduce((sum, { cost_usd }) => sum + (cost_usd ?? 0), 0);
  return tokens > 0 ? ` (${counted(tokens, "token")}${cost > 0 ? `, ${dollars(cost)}` : ""})` : "";
}
