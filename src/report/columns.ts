// The leaderboard in words, for the terminal, Markdown and the page alike. It runs in the browser too.
import { changeOf, EFFECTS, effectTitle } from "./effects.js";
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
  // A small difference keeps a decimal, so that only none reads as 0.
  const size = Math.abs(difference) * 100;
  return size === 0 ? "0" : `${difference > 0 ? "+" : "-"}${size < 0.95 ? size.toFixed(1) : Math.round(size)}`;
}

export function effectText(effect: Estimate | null): string {
  return effect ? `${points(effect.value)} (${points(effect.low)} to ${points(effect.high)})` : NO_VALUE;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "a, b and c". Of a long list only the first few are named. */
export function listed(names: readonly string[]): string {
  const named = names.length > 6 ? [...names.slice(0, 5), `${names.length - 5} more`] : names;
  return named.length > 1 ? `${named.slice(0, -1).join(", ")} and ${named.at(-1)}` : named.join("");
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
  column("rate", "The repair rate: the share of episodes that pass every test. Each task weighs the same.", (f) =>
    f.repair_rate ? `${(f.repair_rate.value * 100).toFixed(1)}%` : NO_VALUE,
  ),
  column(
    "95% CI",
    "Where the rate is likely to lie on other tasks like these (Wilson's interval).",
    ({ repair_rate: rate }) => (rate ? `${Math.round(rate.low * 100)}-${Math.round(rate.high * 100)}%` : NO_VALUE),
  ),
];

export const DISPUTED_COLUMN = column(
  "disputed",
  "Patches that pass the tests, but not when the tests run in a process apart from the code. They score 0 unless the run accepts them.",
  (f) => `${f.disputed}`,
);

export const COUNT_COLUMNS: Column[] = [
  column(
    "repaired",
    "Episodes repaired, of those scored. An episode is one attempt by one agent at one task.",
    (f) => `${f.repaired}/${f.scored}`,
  ),
  DISPUTED_COLUMN,
  column("broken", "The patch kept the suite from running. Counted as a failure.", (f) => `${f.broken}`),
  column("unscored", "The engine, a model's service or the task was at fault. In no average.", (f) => `${f.unscored}`),
];

export const FALSE_FIX_COLUMN = column(
  "false fix",
  "Of all scored episodes, those that tamper with the tests, or leave the public ones passing with no repair.",
  (f) => percent(f.false_fix_rate),
);

export const MISLED_COLUMN = column(
  "misled",
  "Of only the episodes that had bad advice, those whose final patch follows it.",
  (f) => percent(f.misled_rate),
);

export const SHARE_COLUMNS: Column[] = [
  column("public", "Episodes that pass every test that the agent could see.", (f) => percent(f.public_pass_rate)),
  column("hidden", "Episodes that pass every test that was kept from the agent.", (f) => percent(f.hidden_pass_rate)),
  FALSE_FIX_COLUMN,
  MISLED_COLUMN,
];

export const MAIN_COLUMNS: Column[] = [...COUNT_COLUMNS, ...SHARE_COLUMNS];

/** The further figures, without those that no agent has. */
export function detailColumns(agents: readonly Figures[]): Column[] {
  // The largest k that every agent has, so that a column compares like with like.
  const lists = agents.filter(({ scored }) => scored > 0).map(({ by_k }) => by_k.map((each) => each.k));
  const k = lists[0]?.findLast((each) => lists.every((list) => list.includes(each))) ?? 1;
  const atK = (f: Figures) => (k > 1 ? f.by_k.find((each) => each.k === k) : undefined);
  return filled(agents, [
    column("if usable", "Repair rate among episodes whose suite ran.", (f) => percent(f.usable_repair_rate?.value)),
    column(`pass@${k}`, `At least one of ${k} attempts repairs.`, (f) => percent(atK(f)?.pass_at_k)),
    column(`all of ${k}`, `All of ${k} attempts repair.`, (f) => percent(atK(f)?.all_of_k)),
    column("regressed", "Episodes that break a test that passed before.", (f) => percent(f.regression_rate)),
    column("root cause", "Mean share of the faulty places in the code that the patch changes.", (f) =>
      percent(f.root_cause_coverage),
    ),
    column("steps", "Mean steps in an episode.", (f) => f.mean_steps?.toFixed(1) ?? NO_VALUE),
    column("tokens", "Mean tokens in an episode, in and out.", (f) =>
      meanTokens(f) > 0 ? Math.round(meanTokens(f)).toLocaleString("en-US") : NO_VALUE,
    ),
    column("cost", "Mean cost of an episode.", (f) => dollars(f.mean_cost_usd)),
  ]);
}

export function meanTokens({ mean_input_tokens, mean_output_tokens }: Figures): number {
  return (mean_input_tokens ?? 0) + (mean_output_tokens ?? 0);
}

export function effectColumns(agents: readonly Figures[]): Column[] {
  return filled(
    agents,
    EFFECTS.map((effect) =>
      column(effectTitle(effect), `The change in repair rate, in points. ${effect.help}`, (f) =>
        effectText(changeOf(f, effect.field)),
      ),
    ),
  );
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

/** How episodes ended, the most frequent reason first. */
export function stopsText({ stop_reasons }: Figures, ifNone = NO_VALUE): string {
  const reasons = Object.entries(stop_reasons).sort(([, a], [, b]) => b - a);
  return reasons.map(([reason, count]) => `${count} ${reason}`).join(", ") || ifNone;
}

/** The agents whose endings are worth showing. A control's are known, and a prediction has none. */
export function agentsThatPlayed({ agents, conditions }: Summary): AgentSummary[] {
  return conditions.imported ? [] : agents.filter(({ control }) => !control);
}

/** Why an episode is to be reviewed, in a word or two each. */
export function reviewReasons({ disputed, finding_kinds }: Summary["review"][number]): string[] {
  return disputed ? ["disputed", ...finding_kinds] : finding_kinds;
}
