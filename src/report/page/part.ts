import { splitOf } from "../columns.js";
import { BAD_ADVICE_MODES, EFFECTS } from "../effects.js";
import { bestFirst, standing } from "../ranking.js";
import type { AgentSummary, Summary } from "../summary-schema.js";
import type { Route } from "./route.js";
import { DATA } from "./state.js";

/** The summary of only the episodes under the filters, with the agents ordered and ranked on those. */
export function summaryUnder({ bug, mode }: Route): Summary {
  const [setting, distractor] = [bug || null, mode || null];
  if (!setting && !distractor) return DATA.summary;
  const { comparisons = [] } =
    DATA.splits.find((split) => split.bug_setting === setting && split.distractor === distractor) ?? {};
  const agents = DATA.summary.agents.flatMap((whole): AgentSummary[] => {
    const figures = splitOf(whole, setting, distractor);
    if (!figures) return [];
    // An effect compares two modes, so it is the same whichever mode is chosen.
    const effects = EFFECTS.map(({ field }) => [field, splitOf(whole, setting, null)?.[field]]);
    const row = { ...whole, ...figures, ...Object.fromEntries(effects) };
    return [{ ...row, ...standing(row, comparisons) }];
  });
  return { ...DATA.summary, agents: agents.sort(bestFirst), comparisons };
}

/** How many of an agent's scored episodes under the filters had bad advice: those in which it could be misled. */
export function badlyAdvised(agent: AgentSummary, { bug, mode }: Route): number {
  const modes = BAD_ADVICE_MODES.filter((each) => !mode || each === mode);
  return modes.reduce((count, each) => count + (splitOf(agent, bug || null, each)?.scored ?? 0), 0);
}
