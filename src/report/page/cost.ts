import { dollars, listed, meanTokens, NO_VALUE, percent } from "../columns.js";
import { isRanked } from "../ranking.js";
import type { AgentSummary, Estimate } from "../summary-schema.js";
import { axis } from "./charts.js";
import { agentName, type Child, card, dataTable, h, withAttributes } from "./dom.js";

interface Spending {
  noun: string;
  /** For one episode, or null if it is not known. */
  of(agent: AgentSummary): number | null;
  text(amount: number): string;
}

/** Tokens stand in for cost where no agent has a price. */
const SPENDINGS: Spending[] = [
  { noun: "cost", of: ({ mean_cost_usd }) => mean_cost_usd, text: dollars },
  {
    noun: "tokens",
    of: (agent) => meanTokens(agent) || null,
    text: (count) => Math.round(count).toLocaleString("en-US"),
  },
];

/** Repair rate against what an episode costs. Points carry letters, since names would run into each other. */
export function costChart(agents: AgentSummary[]): Child {
  const ranked = agents.filter(isRanked);
  const spending = SPENDINGS.find(({ of }) => ranked.some((agent) => of(agent)));
  if (!spending) return undefined;
  const { noun, of, text } = spending;
  const known = ranked
    .filter((agent) => of(agent) !== null)
    .map((agent, at) => ({
      name: agent.agent,
      letter: at < 26 ? String.fromCharCode(65 + at) : `${at + 1}`,
      spent: of(agent) as number,
      rate: agent.repair_rate as Estimate,
    }));
  const unknown = ranked.filter((agent) => of(agent) === null).map(({ agent }) => agent);
  const end = axisEnd(Math.max(...known.map(({ spent }) => spent)));
  const marks = known.toReversed().map(({ name, letter, spent, rate }) => {
    const [left, label] = [`${(spent / end) * 100}%`, `${name}: ${percent(rate.value)} at ${text(spent)}`];
    const [whisker, point] = [h("i.whisker"), h("b.point", letter)];
    Object.assign(whisker.style, { left, bottom: `${rate.low * 100}%`, height: `${(rate.high - rate.low) * 100}%` });
    Object.assign(point.style, { left, bottom: `${rate.value * 100}%` });
    return [whisker, withAttributes(point, { role: "img", "aria-label": label, title: label })];
  });
  const rows = known.map(({ name, letter, spent, rate }) =>
    h(
      "tr",
      h("th", h("b.point", letter), agentName(name, false)),
      [percent(rate.value), text(spent), rate.value > 0 ? text(spent / rate.value) : NO_VALUE].map((value) =>
        h("td.number", value),
      ),
    ),
  );
  const headings = ["rate", `${noun} per episode`, `${noun} per repair`].map((title) => h("th.number", title));
  return card(
    `Repair rate against ${noun}`,
    `Higher and further left is better. Each bar is the rate's 95% interval. The ${noun} per repair is that of an episode, divided by the rate.`,
    h(
      "div.pair",
      h(
        "div.scatter",
        axis(["100%", "50%", "0%"]),
        h("div.field", marks),
        axis([0, end / 2, end].map(text)),
        h("small", `mean ${noun} per episode`),
      ),
      h(
        "div",
        dataTable("costs", ["agent", ...headings], rows),
        unknown.length > 0 && h("p.explanation", `Left out, with no known ${noun}: ${listed(unknown)}.`),
      ),
    ),
  );
}

/** A round number above `most`, whose half is round too. */
function axisEnd(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([2, 3, 4, 6, 8, 10].find((factor) => factor * unit > most * 1.01) ?? 12);
}
