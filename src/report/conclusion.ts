// What the figures come to, in sentences, for the terminal, Markdown and the page alike. It runs in the browser too.
import { counted, listed, percent, points } from "./columns.js";
import { changeOf } from "./effects.js";
import { isRanked } from "./ranking.js";
import { holdsZero, negated, tasksToTell } from "./statistics.js";
import type { AgentSummary, Estimate, Summary } from "./summary-schema.js";

export interface Conclusion {
  headline: string;
  paragraphs: string[];
}

/** With fewer tasks than this, the normal interval of a difference can be too narrow. */
const FEW_TASKS = 10;
/** What advice cost is spelt out for this many agents, from the top. */
const AGENTS_NAMED = 3;

export function conclusionOf({ agents, comparisons, conditions }: Summary): Conclusion {
  const ranked = agents.filter(isRanked);
  const [first, second] = ranked;
  if (!first) return withoutRanks(agents);
  const pair = comparisons.find(({ agent, other }) => [agent, other].every((name) => isOneOf(name, first, second)));
  const difference = pair?.difference && (pair.agent === first.agent ? pair.difference : negated(pair.difference));
  const { headline, paragraphs } = second ? leadOf(first, second, difference) : aloneOf(first);
  const unfinished = agents.some(({ control, unfinished }) => !control && unfinished > 0);
  return {
    headline: unfinished ? `So far, ${headline}` : headline,
    paragraphs: [...paragraphs, othersText(ranked), ...(conditions.imported ? [] : adviceCost(ranked))].filter(Boolean),
  };
}

function isOneOf(name: string, ...agents: (AgentSummary | undefined)[]): boolean {
  return agents.some((each) => each?.agent === name);
}

function withoutRanks(agents: AgentSummary[]): Conclusion {
  if (agents.length === 0 || agents.some(({ control }) => !control))
    return { headline: "No agent has a scored episode, so none is ranked.", paragraphs: [] };
  const scores = agents.map(({ agent, repaired, scored }) => `${agent} ${repaired} of ${scored}`);
  return {
    headline: "Only controls were run, so no agent is ranked.",
    paragraphs: [
      "A control checks the tasks and the set-up: gold must repair every task, and noop and tamper none. " +
        `Episodes repaired: ${scores.join(", ")}.`,
    ],
  };
}

function aloneOf({ agent, repair_rate }: AgentSummary): Conclusion {
  const { value, low, high, tasks } = repair_rate as Estimate;
  return {
    headline: `${agent} has a repair rate of ${percent(value)}.`,
    paragraphs: [
      `That is measured on ${counted(tasks, "task")}. On other tasks like these, its rate is likely to lie between ` +
        `${percent(low)} and ${percent(high)} (the 95% interval).`,
    ],
  };
}

/** `difference` is the first agent's rate less the second's. It is negative if the first had easier tasks to itself. */
function leadOf(first: AgentSummary, second: AgentSummary, difference: Estimate | null | undefined): Conclusion {
  const rateOf = ({ agent, repair_rate }: AgentSummary) => `${percent(repair_rate?.value)} for ${agent}`;
  const rates = `The repair rate is ${rateOf(first)} and ${rateOf(second)}.`;
  if (!difference) {
    const headline = `${first.agent} and ${second.agent} can't be compared: no task has a score for both.`;
    return { headline, paragraphs: [rates] };
  }
  const [ahead, behind, lead] =
    difference.value < 0 ? [second.agent, first.agent, negated(difference)] : [first.agent, second.agent, difference];
  const isPart = [first, second].some(({ repair_rate }) => repair_rate?.tasks !== lead.tasks);
  const where = isPart ? ` on the ${counted(lead.tasks, "task")} that both have a score for` : "";
  const size = points(lead.value).slice(1);
  const interval =
    `${rates} Compared task by task, on ${counted(lead.tasks, "task")}, the difference is likely to lie between ` +
    `${points(lead.low)} and ${points(lead.high)} percentage points (the 95% interval).`;
  const rough = lead.tasks < FEW_TASKS ? " With so few tasks the interval is rough." : "";
  if (lead.value === 0) {
    return {
      headline: `${ahead} and ${behind} are level${where}.`,
      paragraphs: [`${interval} There is no lead to confirm. Four times the tasks would halve that interval.${rough}`],
    };
  }
  const leads = `${ahead} leads ${behind} by ${size} point${size === "1" ? "" : "s"}${where}`;
  if (!holdsZero(lead)) {
    return {
      headline: `${leads}, which is beyond the noise.`,
      paragraphs: [`${interval} That leaves out 0, so the lead is unlikely to be noise, or mere luck.${rough}`],
    };
  }
  const needed = tasksToTell(lead);
  return {
    headline: `${leads}, which is within the noise.`,
    paragraphs: [
      `${interval} That holds 0, so the lead may be noise, or mere luck: ${behind} may be as good, or better.${rough}`,
      `If the true lead is as large as it looks, about ${counted(needed, "task")} in all ` +
        `(${(needed - lead.tasks).toLocaleString("en-US")} more) would show it four times in five. This is worked ` +
        "out from how much the difference varies from task to task. A lead half as large needs four times as many.",
    ],
  };
}

function othersText([first, second, ...others]: AgentSummary[]): string {
  if (!first || !second || others.length === 0) return "";
  const tied = others.map(({ agent }) => agent).filter((name) => first.tied_with.includes(name));
  const apart = others.map(({ agent }) => agent).filter((name) => !tied.includes(name));
  const parts = [
    apart.length > 0 && `beyond the noise for ${listed(apart)}`,
    tied.length > 0 && `within the noise for ${listed(tied)}`,
  ];
  return (
    `Among the others, the gap to ${first.agent} is ${parts.filter(Boolean).join(", and ")}. ` +
    "Each pair is judged alone, so among many pairs one may stand out by chance."
  );
}

function adviceCost(ranked: AgentSummary[]): string[] {
  const changes = (field: "misleading_loss" | "blame_loss", against: string) => {
    const parts = ranked.slice(0, AGENTS_NAMED).flatMap((agent) => {
      const change = changeOf(agent, field);
      if (!change) return [];
      const judged = holdsZero(change) ? "within" : `a ${change.value < 0 ? "loss" : "gain"} beyond`;
      const interval = `${points(change.low)} to ${points(change.high)}`;
      return `of ${agent.agent} by ${points(change.value)} points (${interval}, ${judged} the noise)`;
    });
    return parts.length > 0 ? `Against ${against}, misleading advice changed the repair rate ${listed(parts)}.` : [];
  };
  const measured = [changes("misleading_loss", "no advice"), changes("blame_loss", "being told only the symptom")];
  if (measured.flat().length > 0) return measured.flat();
  const misled = ranked
    .slice(0, AGENTS_NAMED)
    .flatMap(({ agent, misled_rate }) => (misled_rate === null ? [] : `${percent(misled_rate)} for ${agent}`));
  const followed = `Of the episodes with bad advice, the share whose patch follows it is ${listed(misled)}. `;
  return [
    `${misled.length > 0 ? followed : ""}What bad advice costs in repairs is not measured: that takes the same ` +
      "attempts in the modes misleading and off.",
  ];
}
