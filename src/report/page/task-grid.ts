import { groupBy } from "../../collections.js";
import { counted } from "../columns.js";
import { mean } from "../statistics.js";
import type { EpisodeRow } from "./data.js";
import { agentName, type Child, card, dataTable, h, withAttributes } from "./dom.js";
import { link, paged, type Route } from "./route.js";
import { matchingEpisodes, searchFor, taskWords } from "./search.js";
import { DATA, hasScore, isControl, taskOf } from "./state.js";
import { taskMarks, taskTags } from "./tags.js";
import { explained } from "./terms.js";

/** For each order, a task's place from the agents' shares of repairs on it. The least comes first. */
const ORDERS = new Map<string | undefined, (shares: number[]) => number>([
  ["hardest", (shares) => mean(shares) ?? 2],
  ["easiest", (shares) => -(mean(shares) ?? -1)],
  ["agents differ", (shares) => (shares.length > 0 ? Math.min(...shares) - Math.max(...shares) : 1)],
]);

/** The search chooses rows. What a cell counts depends only on the mode, which its link carries too. */
export function taskGrid({ bug, mode, order, search, page }: Route): Child {
  const holdsWords = searchFor(search);
  const placeOf = ORDERS.get(order);
  const tasks = [...groupBy(matchingEpisodes({ bug, mode }), ({ task }) => task)]
    .filter(([task, episodes]) => holdsWords(`${taskWords(task)} ${episodes.some(isFalseFix) ? "false fix" : ""}`))
    .map(([task, episodes]) => ({ task, episodes, place: placeOf?.(repairShares(episodes)) ?? 0 }))
    .sort((a, b) => a.place - b.place);
  const { agents } = DATA.summary;
  const [shown, pager] = paged(tasks, { view: "tasks", bug, mode, order, search, page });
  const rows = shown.map(({ task, episodes }) => {
    const byAgent = groupBy(episodes, ({ agent }) => agent);
    return h(
      "tr",
      h("th", link("a", { view: "episodes", task, mode }, task), taskTags(task), h("small", taskOf(task)?.title)),
      agents.map(({ agent }) => h("td", gridCell(byAgent.get(agent) ?? [], mode))),
    );
  });
  return card(
    counted(tasks.length, "task"),
    "Each cell gives the episodes repaired, of those scored, and opens them. A dot marks a false fix among them.",
    explained(["false fix", ...shown.flatMap(({ task }) => taskMarks(task))]),
    dataTable("grid", ["task", ...agents.map(({ agent, control }) => agentName(agent, control))], rows),
    rows.length === 0 && h("p.empty", "No task matches these filters."),
    pager,
  );
}

/** Controls would score the same on every task, so they have no say. */
function repairShares(episodes: EpisodeRow[]): number[] {
  const scored = episodes.filter((row) => hasScore(row) && !isControl(row.agent));
  return [...groupBy(scored, ({ agent }) => agent).values()].map((own) => repairsIn(own) / own.length);
}

function gridCell(episodes: EpisodeRow[], mode: string | undefined): Child {
  const [first] = episodes;
  if (!first) return undefined;
  const { task, agent, id } = first;
  const [scored, repaired] = [episodes.filter(hasScore).length, repairsIn(episodes)];
  const falseFixes = episodes.filter(isFalseFix).length;
  const target = episodes.length > 1 ? { view: "episodes", task, agent, mode } : { episode: id, mode };
  const cell = link(
    scored > 0 ? "a.cell" : "a.cell.unscored",
    target,
    scored > 0 ? `${repaired}/${scored}` : "no score",
  );
  cell.classList.toggle("false-fix", falseFixes > 0);
  cell.style.setProperty("--share", `${repaired / (scored || 1)}`);
  const label = `${agent} on ${task}: ${repaired} of ${scored} repaired, ${falseFixes} with a false fix, ${episodes.length - scored} with no score`;
  return withAttributes(cell, { title: label, "aria-label": label });
}

function repairsIn(episodes: EpisodeRow[]): number {
  return episodes.filter(({ verdict }) => verdict === "repaired").length;
}

function isFalseFix({ flags }: EpisodeRow): boolean {
  return flags.includes("false fix");
}
