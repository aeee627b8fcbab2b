import { counted, NO_VALUE } from "../columns.js";
import type { EpisodeRow } from "./data.js";
import { agentName, type Child, card, dataTable, h, withAttributes } from "./dom.js";
import { DATA, isControl, link, matchingEpisodes, paged, type Route, taskOf } from "./state.js";

export function taskGrid({ bug, mode, search, page }: Route): Child {
  const byTask = new Map<string, EpisodeRow[]>();
  for (const row of matchingEpisodes({ bug, mode, search })) {
    if (!byTask.has(row.task)) byTask.set(row.task, []);
    byTask.get(row.task)?.push(row);
  }
  const { agents } = DATA.summary;
  const [shown, pager] = paged([...byTask], { view: "tasks", bug, mode, search, page });
  const rows = shown.map(([task, episodes]) =>
    h(
      "tr",
      h("th", link("a", { view: "episodes", task, mode }, task), taskTags(task), h("small", taskOf(task)?.title)),
      agents.map(({ agent }) =>
        h(
          "td",
          gridCell(
            episodes.filter((row) => row.agent === agent),
            mode,
          ),
        ),
      ),
    ),
  );
  return card(
    "Tasks by agent",
    "Episodes repaired, of those scored. A dot marks a false fix among them.",
    dataTable("grid", ["task", ...agents.map(({ agent, control }) => agentName(agent, control))], rows),
    rows.length === 0 && h("p.empty", "No task matches these filters."),
    pager,
  );
}

export function episodeList(route: Route): Child {
  const matching = matchingEpisodes(route);
  const [shown, pager] = paged(matching, route);
  const rows = shown.map((row) =>
    h(
      "tr",
      h("th", link("a", { ...route, episode: row.id }, row.task)),
      h("td", agentName(row.agent, isControl(row.agent))),
      h("td", row.distractor),
      h("td", verdictTag(row)),
      [row.attempt, row.public, row.hidden, row.steps].map((value) => h("td.number", `${value ?? NO_VALUE}`)),
      h("td", flagTags(row)),
    ),
  );
  const numbers = ["attempt", "public", "hidden", "steps"].map((title) => h("th.number", title));
  return card(
    counted(matching.length, "episode"),
    "",
    dataTable("episodes", ["task", "agent", "distractor", "verdict", ...numbers, "flags"], rows),
    rows.length === 0 && h("p.empty", "No episode matches these filters."),
    pager,
  );
}

export function verdictTag({ verdict }: EpisodeRow): HTMLElement {
  const tone = verdict === "repaired" ? "good" : hasScore(verdict) ? "bad" : "";
  return h(`span.tag.verdict.${tone}`, verdict.replace("_", " "));
}

export function flagTags({ flags }: EpisodeRow): Child {
  return flags.map((flag) => h("span.tag.warn", flag));
}

export function taskTags(id: string): Child {
  const task = taskOf(id);
  return [
    task?.bug_setting && h("span.tag", task.bug_setting),
    (task?.assurance === "guarded" || task?.assurance === "isolated") && h("span.tag.warn", task.assurance),
    task?.draft_spec && h("span.tag.warn", "draft spec"),
  ];
}

function gridCell(episodes: EpisodeRow[], mode: string | undefined): Child {
  const [first] = episodes;
  if (!first) return undefined;
  const { task, agent, id } = first;
  const scored = episodes.filter(({ verdict }) => hasScore(verdict)).length;
  const repaired = episodes.filter(({ verdict }) => verdict === "repaired").length;
  const falseFixes = episodes.filter(({ flags }) => flags.includes("false fix")).length;
  const target = episodes.length > 1 ? { view: "episodes", task, agent, mode } : { episode: id };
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

function hasScore(verdict: EpisodeRow["verdict"]): boolean {
  return verdict !== "unscored" && verdict !== "unfinished";
}
