// Who is ahead of whom, task by task. It runs in the browser too.
import { compareText } from "../collections.js";
import { differenceEstimate, holdsZero } from "./statistics.js";
import type { AgentSummary, Comparison } from "./summary-schema.js";

type Unranked = Pick<AgentSummary, "agent" | "control" | "repair_rate">;

/** By falling repair rate, the controls last. */
export function bestFirst(a: Unranked, b: Unranked): number {
  return (
    Number(a.control) - Number(b.control) ||
    (b.repair_rate?.value ?? -1) - (a.repair_rate?.value ?? -1) ||
    compareText(a.agent, b.agent)
  );
}

export function isRanked({ control, repair_rate }: Unranked): boolean {
  return !control && repair_rate !== null;
}

/** Compares each pair of agents, given each one's repair rate on each task that it has a score for. */
export function compareAgents(agents: { agent: string; rates: Map<string, number> }[]): Comparison[] {
  return agents.flatMap(({ agent, rates }, at) =>
    agents.slice(at + 1).map((other) => {
      const shared = [...rates].filter(([task]) => other.rates.has(task));
      const difference = differenceEstimate(shared.map(([task, rate]) => rate - (other.rates.get(task) as number)));
      return { agent, other: other.agent, difference, tied: difference === null || holdsZero(difference) };
    }),
  );
}

export function standing(row: Unranked, comparisons: Comparison[]): Pick<AgentSummary, "rank" | "tied_with"> {
  if (!isRanked(row)) return { rank: null, tied_with: [] };
  const name = row.agent;
  const own = comparisons.filter(({ agent, other }) => agent === name || other === name);
  const lost = own.filter(
    ({ agent, other, difference, tied }) => !tied && name === ((difference?.value ?? 0) > 0 ? other : agent),
  );
  const tied_with = own.filter(({ tied }) => tied).map(({ agent, other }) => (agent === name ? other : agent));
  return { rank: 1 + lost.length, tied_with };
}
