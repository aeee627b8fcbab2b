import { counted, NO_VALUE } from "../columns.js";
import { agentName, type Child, card, dataTable, glossary, h } from "./dom.js";
import { link, paged, type Route } from "./route.js";
import { matchingEpisodes } from "./search.js";
import { isControl, taskOf } from "./state.js";
import { flagTags, verdictTag } from "./tags.js";
import { termsIn, wordsOf } from "./terms.js";

export function episodeList(route: Route): Child {
  const matching = matchingEpisodes(route);
  const [shown, pager] = paged(matching, route);
  const rows = shown.map((row) =>
    h(
      "tr",
      h("th", link("a", { ...route, episode: row.id }, row.task), h("small", taskOf(row.task)?.title)),
      h("td.outcome", verdictTag(row)),
      h("td", agentName(row.agent, isControl(row.agent))),
      h("td", row.distractor),
      [row.attempt, row.public, row.hidden, row.steps].map((value) => h("td.number", `${value ?? NO_VALUE}`)),
      h("td.stops", row.stop && wordsOf(row.stop)),
      h("td.flags", flagTags(row)),
    ),
  );
  const numbers = ["attempt", "public", "hidden", "steps"].map((title) => h("th.number", title));
  const headings = [
    "task",
    "verdict",
    "agent",
    "advice",
    ...numbers,
    h("th.stops", "ended by"),
    h("th.flags", "flags"),
  ];
  const terms = termsIn(shown.flatMap(({ verdict, distractor, stop, flags }) => [verdict, distractor, stop, ...flags]));
  return card(
    counted(matching.length, "episode"),
    "An episode is one attempt by one agent at one task. Public and hidden count the tests passed, among those that the agent could and could not see.",
    terms.length > 0 && h("details.key", h("summary", "What the words in this list mean"), glossary(terms)),
    dataTable("episodes", headings, rows),
    rows.length === 0 && h("p.empty", "No episode matches these filters."),
    pager,
  );
}
