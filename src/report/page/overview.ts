import {
  agentsThatPlayed,
  type Column,
  cautions,
  detailColumns,
  effectColumns,
  MAIN_COLUMNS,
  NO_VALUE,
  percent,
  RATE_COLUMNS,
  rankText,
  reviewReasons,
  splitNames,
  splitOf,
  stopsText,
  TIE_NOTE,
} from "../columns.js";
import type { Figures } from "../summary-schema.js";
import { axis, effectChart, intervalTrack, passRateChart, type Shown } from "./charts.js";
import { agentName, type Child, card, dataTable, h, withAttributes } from "./dom.js";
import { DATA, isControl, link, type Route } from "./state.js";

export function overview(route: Route): Child {
  const under = (mode: string | null) =>
    DATA.summary.agents.flatMap((agent): Shown[] => {
      const figures = splitOf(agent, route.bug || null, mode);
      return figures ? [[agent, figures]] : [];
    });
  const shown = under(route.mode || null);
  const all = shown.map(([, figures]) => figures);
  const details = [...detailColumns(all), ...effectColumns(all)];
  const notes = cautions(DATA.summary);
  return [
    notes.length > 0 && h("ul.notices", ...notes.map((note) => h("li", note))),
    leaderboard(shown, route),
    h("div.pair", passRateChart(shown), effectChart(under(null))),
    splitsCard(),
    stopsCard(shown),
    card(
      "More figures",
      "",
      dataTable(
        "figures",
        ["agent", ...details.map(columnHeading)],
        shown.map(([{ agent, control }, figures]) =>
          h("tr", h("th", agentName(agent, control)), figureCells(details, figures)),
        ),
      ),
      h(
        "details",
        h("summary", "What the columns mean"),
        h(
          "dl.glossary",
          ...[...RATE_COLUMNS, ...MAIN_COLUMNS, ...details].map((c) => [h("dt", c.title), h("dd", c.help)]),
        ),
      ),
    ),
    reviewCard(),
  ];
}

function stopsCard(shown: Shown[]): Child {
  const played = agentsThatPlayed(DATA.summary);
  const rows = shown
    .filter(([agent]) => played.includes(agent))
    .map(([{ agent }, figures]) => h("tr", h("th", agentName(agent, false)), h("td", stopsText(figures))));
  const explanation = "Crashes, stalls and refusals are graded, but may show a fault of the set-up.";
  return (
    rows.length > 0 && card("How episodes ended", explanation, dataTable("stops", ["agent", "stop reasons"], rows))
  );
}

function leaderboard(shown: Shown[], { bug, mode }: Route): HTMLElement {
  // Ranks and ties are worked out over all episodes, and would mislead beside a part of them.
  const ranked = !bug && !mode;
  const rows = shown.map(([agent, figures]) =>
    h(
      agent.control ? "tr.control" : "tr",
      withAttributes(h("td.rank", ranked && rankText(agent)), {
        title: ranked && agent.tied_with.length > 0 && `Tied with ${agent.tied_with.join(", ")}`,
      }),
      h("th", link("a", { view: "episodes", agent: agent.agent, bug, mode }, agentName(agent.agent, agent.control))),
      figureCells(RATE_COLUMNS, figures),
      h("td.plot", intervalTrack(figures.repair_rate, agent.control)),
      figureCells(MAIN_COLUMNS, figures),
    ),
  );
  const headings = [
    h("th.rank", ranked && shown.some(([{ rank }]) => rank) && "#"),
    "agent",
    ...RATE_COLUMNS.map(columnHeading),
    h("th.plot", axis(["0%", "50%", "100%"])),
    ...MAIN_COLUMNS.map(columnHeading),
  ];
  const tied = ranked && shown.some(([agent]) => agent.tied_with.length > 0);
  return card(
    "Leaderboard",
    "Repair rate with its 95% interval. The task is the unit. Controls have known scores, and are not ranked.",
    dataTable("leaderboard", headings, rows),
    tied && h("p.explanation.after", TIE_NOTE),
  );
}

function splitsCard(): Child {
  const { settings, modes } = splitNames(DATA.summary);
  const splits = [
    ...(settings.length > 1 ? settings.map((bug) => [bug, null] as const) : []),
    ...(modes.length > 1 ? modes.map((mode) => [null, mode] as const) : []),
  ];
  const rows = DATA.summary.agents.map((agent) =>
    h(
      "tr",
      h("th", agentName(agent.agent, agent.control)),
      splits.map(([bug, mode]) => {
        const rate = splitOf(agent, bug, mode)?.repair_rate;
        const interval = rate && h("small", ` (${Math.round(rate.low * 100)}-${Math.round(rate.high * 100)})`);
        return h("td.number", percent(rate?.value), interval);
      }),
    ),
  );
  const headings = splits.map(([bug, mode]) => h("th.number", bug ? `${bug} bugs` : `distractor ${mode}`));
  return (
    splits.length > 0 &&
    card("Repair rate by bug setting and distractor mode", "", dataTable("figures", ["agent", ...headings], rows))
  );
}

function reviewCard(): Child {
  const { review } = DATA.summary;
  const rows = review
    .slice(0, 20)
    .map((each) =>
      h(
        "tr",
        h("th", link("a", { episode: each.episode }, each.task)),
        h("td", agentName(each.agent, isControl(each.agent))),
        h("td", ...reviewReasons(each).map((reason) => h("span.tag.warn", reason))),
      ),
    );
  const all = [
    review.some(({ disputed }) => disputed) &&
      h("p", link("a", { view: "episodes", flag: "disputed" }, "All disputed")),
    review.some(({ disputed }) => !disputed) &&
      h("p", link("a", { view: "episodes", verdict: "repaired", flag: "findings" }, "All repaired with findings")),
  ];
  return (
    rows.length > 0 &&
    card(
      "To review",
      "A disputed patch passes the ordinary run and fails the sealed one. The others passed every test, and show signs of a false fix.",
      dataTable("review", ["task", "agent", "why"], rows),
      review.length > rows.length && all,
    )
  );
}

function columnHeading({ title, help }: Column): HTMLElement {
  return withAttributes(h("th.number", title), { title: help });
}

function figureCells(columns: Column[], figures: Figures): HTMLElement[] {
  return columns.map(({ text }) => {
    const value = text(figures);
    return h([NO_VALUE, "0", "0%"].includes(value) ? "td.number.quiet" : "td.number", value);
  });
}
