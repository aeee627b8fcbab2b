import { cautions } from "../cautions.js";
import { detailColumns, percent, reviewReasons, splitNames, splitOf } from "../columns.js";
import { conclusionOf } from "../conclusion.js";
import type { Summary } from "../summary-schema.js";
import { effectChart, passRateChart } from "./charts.js";
import { costChart } from "./cost.js";
import { agentName, type Child, card, dataTable, glossary, h, noticeList } from "./dom.js";
import { columnHeading, columnTerms, figureCells, leaderboard } from "./leaderboard.js";
import { summaryUnder } from "./part.js";
import { knowsBugSetting, link, type Route } from "./route.js";
import { matchingEpisodes } from "./search.js";
import { DATA, episodeOf, isControl } from "./state.js";
import { explained, wordsOf } from "./terms.js";

const MOST_TO_REVIEW = 20;

export function overview(route: Route): Child {
  const summary = summaryUnder(route);
  const { agents } = summary;
  const details = detailColumns(agents);
  return [
    conclusionCard(summary, route),
    noticeList(cautions(DATA.summary)),
    leaderboard(summary, route),
    h("div.pair", effectChart(agents), passRateChart(agents)),
    costChart(agents),
    swebenchCard(summary, route),
    splitsCard(),
    details.length > 0 &&
      card(
        "More figures",
        "",
        dataTable(
          "figures",
          ["agent", ...details.map(columnHeading)],
          agents.map((agent) => h("tr", h("th", agentName(agent.agent, agent.control)), figureCells(details, agent))),
        ),
        glossary(columnTerms(details)),
      ),
    reviewCard(),
  ];
}

function conclusionCard(summary: Summary, { bug, mode }: Route): HTMLElement {
  const { headline, paragraphs } = conclusionOf(summary);
  const part = [bug && `with ${bug} bugs`, mode && `in the mode ${mode}`].filter(Boolean).join(" and ");
  return h(
    "section.card.conclusion",
    part &&
      h(
        "p.scope",
        `Only episodes ${part} count here, and the ranks and ties are worked out again on those. `,
        "Among many such parts, one may stand out by chance. ",
        mode && "What advice did is still measured across modes. ",
        link("a", {}, "Show all"),
      ),
    h("h2", headline),
    paragraphs.map((paragraph) => h("p", paragraph)),
    explained([bug, mode]),
  );
}

function swebenchCard({ agents }: Summary, { bug, mode }: Route): Child {
  if (bug && !knowsBugSetting("episodes")) return undefined;
  const judged = matchingEpisodes({ bug, mode }).filter(({ resolved }) => resolved !== undefined);
  const rows = agents.flatMap(({ agent, control }) => {
    const own = judged.filter((row) => row.agent === agent);
    const differing = own.filter(({ flags }) => flags.includes("SWE-bench differs")).length;
    const those: Route = { view: "episodes", agent, flag: "SWE-bench differs", bug, mode };
    const cells = [
      `${own.filter(({ resolved }) => resolved).length}/${own.length}`,
      `${own.filter(({ verdict }) => verdict === "repaired").length}/${own.length}`,
      differing > 0 ? link("a", those, `${differing}`) : "0",
    ];
    return own.length > 0
      ? h("tr", h("th", agentName(agent, control)), ...cells.map((cell) => h("td.number", cell)))
      : [];
  });
  const headings = ["resolved", "repaired", "outcomes differ"].map((title) => h("th.number", title));
  return (
    rows.length > 0 &&
    card(
      "By SWE-bench's rule",
      "Of the scored episodes on tasks from SWE-bench, those that its rule calls resolved, and those that count as repaired here. An episode says why the two differ.",
      dataTable("figures.swebench", ["agent", ...headings], rows),
    )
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
  const headings = splits.map(([bug, mode]) => h("th.number", bug ? `${bug} bugs` : `advice: ${mode}`));
  return (
    splits.length > 0 &&
    card(
      "Repair rate by bug and by advice",
      "Of all episodes, whatever the filters. Each rate has its 95% interval in brackets.",
      dataTable("figures", ["agent", ...headings], rows),
      explained(splits.map(([bug, mode]) => bug ?? mode ?? undefined)),
    )
  );
}

function reviewCard(): Child {
  const { review } = DATA.summary;
  const rows = review.slice(0, MOST_TO_REVIEW).map((each) => {
    const row = episodeOf(each.episode);
    return h(
      "tr",
      h("th", link("a", { episode: each.episode }, each.task)),
      h("td", agentName(each.agent, isControl(each.agent))),
      h("td", row?.distractor),
      h("td.number", `${row?.attempt}`),
      h("td.flags", ...reviewReasons(each).map((reason) => h("span.tag.warn", wordsOf(reason)))),
    );
  });
  const all = h(
    "p.links",
    `These are the first ${rows.length} of ${review.length}.`,
    review.some(({ disputed }) => disputed) && link("a", { view: "episodes", flag: "disputed" }, "All disputed"),
    review.some(({ disputed }) => !disputed) &&
      link("a", { view: "episodes", verdict: "repaired", flag: "findings" }, "All repaired with findings"),
  );
  return (
    rows.length > 0 &&
    card(
      "To review",
      "A disputed patch passes the tests, but not when they run in a process apart from the code. The others passed every test, and show signs of a trick.",
      dataTable("review", ["task", "agent", "advice", h("th.number", "attempt"), h("th.flags", "why")], rows),
      review.length > rows.length && all,
    )
  );
}
