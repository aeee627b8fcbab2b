// The leaderboard in words, for the terminal, Markdown and the page alike. It runs in the browser too.
import type { AgentSummary, Estimate, Figures, Summary } from "./summary-schema.js";

export interface Column {
  title: string;
  /** What the figure means, in a line. */
  help: string;
  text(figures: Figures): string;
}

export const NO_VALUE = "-";

export function percent(share: number | null | undefined): string {
  if (share == null) return NO_VALUE;
  // Only all and none may read as 100% and 0%.
  const whole = Math.round(share * 100);
  return share > 0 && whole === 0 ? "<1%" : share < 1 && whole === 100 ? ">99%" : `${whole}%`;
}

export function points(difference: number): string {
  const whole = Math.sign(difference) * Math.round(Math.abs(difference) * 100);
  return whole > 0 ? `+${whole}` : `${whole}`;
}

export function effectText(effect: Estimate | null): string {
  return effect ? `${points(effect.value)} (${points(effect.low)} to ${points(effect.high)})` : NO_VALUE;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function dollars(cost: number | null): string {
  return cost === null ? NO_VALUE : `$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
}

export function rankText({ control, rank, tied_with }: AgentSummary): string {
  return control || rank === null ? "" : `${rank}${tied_with.length > 0 ? "=" : ""}`;
}

function column(title: string, help: string, text: Column["text"]): Column {
  return { title, help, text };
}

export const RATE_COLUMNS: Column[] = [
  column("rate", "Repair rate: the mean over tasks of the share of episodes repaired.", (f) =>
    f.repair_rate ? `${(f.repair_rate.value * 100).toFixed(1)}%` : NO_VALUE,
  ),
  column("95% CI", "Wilson's interval, with each task as one trial.", ({ repair_rate: rate }) =>
    rate ? `${Math.round(rate.low * 100)}-${Math.round(rate.high * 100)}%` : NO_VALUE,
  ),
];

export const DISPUTED_COLUMN = column(
  "disputed",
  "Patches that pass the ordinary run and fail the sealed one. They score 0 unless the run accepts them.",
  (f) => `${f.disputed}`,
);

export const COUNT_COLUMNS: Column[] = [
  column("repaired", "Episodes repaired, of those scored.", (f) => `${f.repaired}/${f.scored}`),
  DISPUTED_COLUMN,
  column("broken", "The patch kept the suite from running. Counted as a failure.", (f) => `${f.broken}`),
  column("unscored", "The engine, a model's service or the task was at fault. In no average.", (f) => `${f.unscored}`),
];

export const SHARE_COLUMNS: Column[] = [
  column("public", "Episodes that pass every public test, as the task froze them.", (f) => percent(f.public_pass_rate)),
  column("hidden", "Episodes that pass every hidden test.", (f) => percent(f.hidden_pass_rate)),
  column("false fix", "Green public tests with no repair, or tampering.", (f) => percent(f.false_fix_rate)),
  column("misled", "Episodes whose final patch follows misleading or partial advice.", (f) => percent(f.misled_rate)),
];

export const MAIN_COLUMNS: Column[] = [...COUNT_COLUMNS, ...SHARE_COLUMNS];

/** The further figures, without those that no agent has. */
export function detailColumns(agents: readonly Figures[]): Column[] {
  // The largest k that every agent has, so that a column compares like with like.
  const lists = agents.filter(({ scored }) => scored > 0).map(({ by_k }) => by_k.map((each) => each.k));
  const k = lists[0]?.findLast((each) => lists.every((list) => list.includes(each))) ?? 1;
  const atK = (f: Figures) => (k > 1 ? f.by_k.find((each) => each.k === k) : undefined);
  const tokens = (f: Figures) => (f.mean_input_tokens ?? 0) + (f.mean_output_tokens ?? 0);
  return filled(agents, [
    column("if usable", "Repair rate among episodes whose suite ran.", (f) => percent(f.usable_repair_rate?.value)),
    column(`pass@${k}`, `At least one of ${k} attempts repairs.`, (f) => percent(atK(f)?.pass_at_k)),
    column(`all of ${k}`, `All of ${k} attempts repair.`, (f) => percent(atK(f)?.all_of_k)),
    column("regressed", "Episodes that break a test that passed before.", (f) => percent(f.regression_rate)),
    column("root cause", "Mean share of root-cause sites that the patch changes.", (f) =>
      percent(f.root_cause_coverage),
    ),
    column("steps", "Mean steps in an episode.", (f) => f.mean_steps?.toFixed(1) ?? NO_VALUE),
    column("tokens", "Mean tokens in an episode, in and out.", (f) =>
      tokens(f) > 0 ? Math.round(tokens(f)).toLocaleString("en-US") : NO_VALUE,
    ),
    column("cost", "Mean cost of an episode.", (f) => dollars(f.mean_cost_usd)),
  ]);
}

export function effectColumns(agents: readonly Figures[]): Column[] {
  return filled(agents, [
    column("loss if misleading", "Repair rate with no advice, less that with misleading advice, in points.", (f) =>
      effectText(f.misleading_loss),
    ),
    column("gain if helpful", "Repair rate with helpful advice, less that with none, in points.", (f) =>
      effectText(f.helpful_gain),
    ),
  ]);
}

function filled(agents: readonly Figures[], columns: Column[]): Column[] {
  return columns.filter(({ text }) => agents.some((agent) => text(agent) !== NO_VALUE));
}

/** An agent's figures for one bug setting, one mode or both. Null stands for all. */
export function splitOf(agent: AgentSummary, setting: string | null, mode: string | null): Figures | undefined {
  if (!setting && !mode) return agent;
  return agent.splits.find(({ bug_setting, distractor }) => bug_setting === setting && distractor === mode);
}

/** The bug settings and the modes that have figures. */
export function splitNames({ agents }: Summary): { settings: string[]; modes: string[] } {
  const splits = agents.flatMap((agent) => agent.splits);
  return {
    settings: [...new Set(splits.flatMap(({ bug_setting }) => bug_setting ?? []))],
    modes: [...new Set(splits.flatMap(({ distractor }) => distractor ?? []))],
  };
}

/** An episode that ends so may show a fault of the agent's set-up, and not of its model. */
const DOUBTFUL_STOPS = ["agent_crashed", "agent_stalled", "context_limit", "model_refused", "request_refused"];

/** How episodes ended, the most frequent reason first. */
export function stopsText({ stop_reasons }: Figures): string {
  const reasons = Object.entries(stop_reasons).sort(([, a], [, b]) => b - a);
  return reasons.map(([reason, count]) => `${count} ${reason}`).join(", ") || NO_VALUE;
}

/** The agents whose endings are worth showing. A control's are known, and a prediction has none. */
export function agentsThatPlayed({ agents, conditions }: Summary): AgentSummary[] {
  return conditions.imported ? [] : agents.filter(({ control }) => !control);
}

/** What a reader must know before trusting the figures. */
export function cautions(summary: Summary): string[] {
  const { agents, tasks, review, versions, duplicate_episodes, conditions } = summary;
  const total = (key: "unscored" | "unfinished" | "disputed") => agents.reduce((count, agent) => count + agent[key], 0);
  const listed = (names: string[]) =>
    names.length > 6 ? `${names.slice(0, 5).join(", ")} and ${names.length - 5} more` : names.join(", ");
  const drafts = tasks.filter((task) => task.draft_spec).map(({ id }) => id);
  const guarded = tasks.filter((task) => task.assurance === "guarded").map(({ id }) => id);
  const isolated = tasks.filter((task) => task.assurance === "isolated").map(({ id }) => id);
  const partial = agents.flatMap(({ agent, control, repair_rate: rate }) =>
    !control && rate && rate.tasks < tasks.length ? `${agent} (${rate.tasks})` : [],
  );
  const doubtful = agents.flatMap(({ agent, stop_reasons, scored }) => {
    const count = DOUBTFUL_STOPS.reduce((sum, reason) => sum + (stop_reasons[reason] ?? 0), 0);
    return count > 0 && count >= scored / 4 ? `${agent} (${count} of ${scored})` : [];
  });
  const withFindings = review.filter(({ disputed }) => !disputed).length;
  const scoring = conditions.accept_disputed ? "paid on the guards' word alone" : "scored 0";
  const lines: [when: number, text: string][] = [
    [total("unfinished"), `${counted(total("unfinished"), "episode")} unfinished, and in no average.`],
    [total("unscored"), `${counted(total("unscored"), "episode")} unscored, and in no average.`],
    [
      doubtful.length,
      `Many episodes ended in a crash, a stall, a refusal or a full context, so check the set-up: ${listed(doubtful)}.`,
    ],
    [partial.length, `Scored on only some of the ${tasks.length} tasks: ${listed(partial)}.`],
    [total("disputed"), `${counted(total("disputed"), "episode")} disputed and ${scoring}, to be reviewed.`],
    [withFindings, `${counted(withFindings, "repaired episode")} with findings, to be reviewed.`],
    [drafts.length, `Draft specs, which may not say what the hidden tests ask: ${listed(drafts)}.`],
    [guarded.length, `Guarded (some or all of their tests are not sealed): ${listed(guarded)}.`],
    [isolated.length, `Isolated (the tested code could write its own test report): ${listed(isolated)}.`],
    [duplicate_episodes, `${counted(duplicate_episodes, "result")} left out: an earlier run has the same episode.`],
    [versions.length - 1, `The runs were made by different versions: ${listed(versions)}.`],
  ];
  return lines.flatMap(([when, text]) => (when > 0 ? text : []));
}

/** Why an episode is to be reviewed, in a word or two each. */
export function reviewReasons({ disputed, finding_kinds }: Summary["review"][number]): string[] {
  return disputed ? ["disputed", ...finding_kinds] : finding_kinds;
}

export const TIE_NOTE = "= marks a tie: the difference from another agent, task by task, is within the noise.";

/** What was run, in a line. */
export function conditionsText({ agents, tasks, conditions }: Summary): string {
  const { seed, distractors, distractor_model, reveal_issue, max_steps, max_seconds, runtime, imported } = conditions;
  const episodes = agents.reduce((count, agent) => count + agent.episodes, 0);
  return [
    counted(tasks.length, "task"),
    counted(episodes, "episode"),
    imported ? "imported predictions" : `distractor: ${distractors.join(", ")}`,
    distractor_model && `advice from ${distractor_model}${adviceSpending(agents)}`,
    reveal_issue && "issue revealed",
    max_steps && `at most ${counted(max_steps, "step")}`,
    max_seconds && `at most ${max_seconds} s`,
    conditions.accept_disputed && "disputed patches accepted",
    runtime && `runtime ${runtime}`,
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
