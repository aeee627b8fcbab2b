import { adviceCard } from "./advice.js";
import type { EpisodeDetail, EpisodeRow } from "./data.js";
import { patchFileView } from "./diff.js";
import { agentName, type Child, card, h, noticeList, withAttributes } from "./dom.js";
import { changesCard, testsCard } from "./grading.js";
import { hashOf, link, type Route, routeOf } from "./route.js";
import { matchingEpisodes } from "./search.js";
import { DATA, episodeOf, isControl, loadDetail, taskOf } from "./state.js";
import { flagTags, taskMarks, taskTags, verdictTag } from "./tags.js";
import { explained, wordsOf } from "./terms.js";
import { type Steps, timelineCard } from "./timeline.js";

/** For each of an episode's sections, what stands in its place beside an episode that has it. */
const IF_ABSENT = [
  "",
  "Nothing is missing.",
  "No test results.",
  "No advice to show.",
  "No changes to note.",
  "No diff to show.",
  "No steps to show.",
];

/** One episode, or two side by side. `origin` is the address of the list that the reader came from. */
export async function episodeView(row: EpisodeRow, route: Route, origin: string | undefined): Promise<Child> {
  const other = episodeOf(route.beside);
  const [own = [], beside] = await Promise.all(
    (other ? [row, other] : [row]).map((each, at) => sections(each, { route, prefix: at > 0 ? "b" : "" })),
  );
  const shown = h("div.view", other && beside ? sideBySide([row, own], [other, beside]) : own);
  const lacksStep = route.step && !shown.querySelector(".named");
  return [pagerAbove(row, route, origin), lacksStep && noticeList([`There is no step ${route.step} to show.`]), shown];
}

/** Each section below the first is headed with whose it is, which matters most where a narrow window stacks them. */
function sideBySide(...sides: [row: EpisodeRow, sections: Child[]][]): Child {
  return IF_ABSENT.map((absent, at) => {
    const columns = sides.map(([row, parts]) =>
      h(
        "div.side",
        at > 0 && h("p.whose", agentName(row.agent, false), ` · ${circumstances(row)}`, verdictTag(row)),
        parts[at] || h("p.empty", absent),
      ),
    );
    return sides.some(([, parts]) => parts[at]) && h("div.pair.compared", columns);
  });
}

export function episodeTitle(row: EpisodeRow): string {
  return `${row.task} · ${row.agent} · ${circumstances(row)}`;
}

function circumstances({ distractor, attempt }: EpisodeRow): string {
  return `advice: ${distractor} · attempt ${attempt}`;
}

/** Always in the order of `IF_ABSENT`, so that two episodes line up part by part. */
async function sections(row: EpisodeRow, steps: Steps): Promise<Child[]> {
  const detail = await loadDetail(row);
  if (!detail) return [card("This file is damaged", "It lacks this episode's details.")];
  const { patch } = detail;
  return [
    episodeHeader(row, detail, steps.route),
    noticeList(detail.notices),
    testsCard(row, detail),
    adviceCard(detail, steps),
    changesCard(detail),
    patch &&
      card(
        "Final diff",
        patch.length > 0 ? "" : "The patch is empty.",
        patch.map((file) => patchFileView(file, detail)),
      ),
    !DATA.summary.conditions.imported && timelineCard(detail, steps),
  ];
}

function pagerAbove(row: EpisodeRow, route: Route, origin: string | undefined): HTMLElement {
  const plain: Route = { ...route, beside: "", step: "" };
  const back = origin ?? hashOf({ ...plain, view: "episodes", episode: "" });
  const siblings = route.beside ? [] : matchingEpisodes(route);
  const at = siblings.indexOf(row);
  const [previous, next] = at < 0 ? [] : [siblings[at - 1], siblings[at + 1]];
  const { view = "leaderboard" } = routeOf(back);
  return h(
    "nav.pager.above",
    withAttributes(h("a.back", `Back to the ${view}`), { href: back }),
    route.beside && link("a", plain, "Show only the first"),
    previous && link("a.previous", { ...plain, episode: previous.id }, "← Previous"),
    next && link("a.next", { ...plain, episode: next.id }, "Next →"),
  );
}

function episodeHeader(row: EpisodeRow, { facts, reason }: EpisodeDetail, route: Route): HTMLElement {
  const all: [string, Child][] = [
    ["agent", agentName(row.agent, isControl(row.agent))],
    ["advice", row.distractor],
    ["attempt", `${row.attempt}`],
    ["steps", row.steps?.toString()],
    ["ended by", row.stop && wordsOf(row.stop)],
    ...facts,
  ];
  return h(
    "section.card.episode",
    h("h2", h("bdi", row.task), " ", verdictTag(row), flagTags(row)),
    h("p.explanation", taskOf(row.task)?.title, " ", taskTags(row.task)),
    h("dl.facts", ...all.map(([label, value]) => value && h("div", h("dt", label), h("dd", value)))),
    reason && h("pre", reason),
    explained([
      row.verdict,
      ...row.flags,
      ...taskMarks(row.task),
      row.distractor,
      row.stop,
      isControl(row.agent) && "control",
    ]),
    compareChoices(row, route),
  );
}

function compareChoices(row: EpisodeRow, route: Route): Child {
  const others = DATA.episodes.filter((each) => each.task === row.task && each !== row);
  const choice = (other: EpisodeRow) =>
    h(
      "li",
      link(
        "a",
        { ...route, episode: row.id, beside: other.id, step: "" },
        agentName(other.agent, false),
        ` · ${circumstances(other)}`,
      ),
      " ",
      verdictTag(other),
    );
  return (
    others.length > 0 &&
    h("details.compare", h("summary", "Read it beside another episode of this task"), h("ul.items", others.map(choice)))
  );
}
