import { DOUBTFUL_STOPS, TIE_NOTE } from "../cautions.js";
import {
  agentsThatPlayed,
  COUNT_COLUMNS,
  type Column,
  FALSE_FIX_COLUMN,
  listed,
  MISLED_COLUMN,
  NO_VALUE,
  RATE_COLUMNS,
  rankText,
} from "../columns.js";
import type { AgentSummary, Figures, Summary } from "../summary-schema.js";
import { axis, intervalTrack } from "./charts.js";
import { agentName, type Child, card, dataTable, glossary, h, withAttributes } from "./dom.js";
import { badlyAdvised } from "./part.js";
import { knowsBugSetting, link, type Route } from "./route.js";
import { termsIn, wordsOf } from "./terms.js";

export function leaderboard(summary: Summary, route: Route): HTMLElement {
  const { agents } = summary;
  const played = agentsThatPlayed(summary);
  const columns = [...COUNT_COLUMNS, FALSE_FIX_COLUMN, MISLED_COLUMN];
  const bug = knowsBugSetting("episodes") ? route.bug : "";
  const rows = agents.map((agent) => {
    const episodes: Route = { view: "episodes", agent: agent.agent, bug, mode: route.mode };
    const share = (column: Column, of: number) => figureCell(column, agent, of > 0 && h("small.of", ` of ${of}`));
    return h(
      agent.control ? "tr.control" : "tr",
      withAttributes(h("td.rank", rankText(agent)), {
        title: agent.tied_with.length > 0 && `Tied with ${listed(agent.tied_with)}`,
      }),
      h("th", link("a", episodes, agentName(agent.agent, agent.control))),
      figureCells(RATE_COLUMNS, agent),
      h("td.plot", intervalTrack(agent.repair_rate, agent.control)),
      figureCells(COUNT_COLUMNS, agent),
      share(FALSE_FIX_COLUMN, agent.scored),
      share(MISLED_COLUMN, badlyAdvised(agent, route)),
      played.length > 0 && h("td.stops", played.includes(agent) && stopList(agent)),
    );
  });
  const headings = [
    h("th.rank", agents.some(({ rank }) => rank) && "#"),
    "agent",
    ...RATE_COLUMNS.map(columnHeading),
    h("th.plot", axis(["0%", "50%", "100%"])),
    ...columns.map(columnHeading),
    ...(played.length > 0 ? [h("th.stops", "episodes ended by")] : []),
  ];
  const stops = played.flatMap(({ stop_reasons }) => Object.keys(stop_reasons));
  return card(
    "Leaderboard",
    "",
    dataTable("leaderboard", headings, rows),
    agents.some(({ tied_with }) => tied_with.length > 0) && h("p.explanation.after", TIE_NOTE),
    glossary([
      ...columnTerms([...RATE_COLUMNS, ...columns]),
      ...termsIn([agents.some(({ control }) => control) && "control", ...stops]),
    ]),
  );
}

/** The most frequent reason comes first. One that may show a fault of the set-up stands out. */
function stopList({ stop_reasons }: AgentSummary): Child {
  return Object.entries(stop_reasons)
    .sort(([, a], [, b]) => b - a)
    .map(([reason, count]) =>
      h(DOUBTFUL_STOPS.includes(reason) ? "span.doubtful" : "span", `${count} ${wordsOf(reason)}`),
    );
}

export function columnTerms(columns: Column[]): [string, string][] {
  return columns.map(({ title, help }) => [title, help]);
}

export function columnHeading({ title, help }: Column): HTMLElement {
  return withAttributes(h("th.number", title), { title: help });
}

export function figureCells(columns: Column[], figures: Figures): HTMLElement[] {
  return columns.map((column) => figureCell(column, figures));
}

function figureCell({ text }: Column, figures: Figures, after?: Child): HTMLElement {
  const value = text(figures);
  return h([NO_VALUE, "0", "0%"].includes(value) ? "td.number.quiet" : "td.number", value, after);
}
