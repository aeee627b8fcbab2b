import { listed, splitNames } from "../columns.js";
import { type Child, card, h, withAttributes } from "./dom.js";
import { DATA, episodeOf } from "./state.js";

export type Filter = "bug" | "mode" | "agent" | "task" | "verdict" | "flag" | "order" | "search";

/** What is shown. It lives in the address after the #, so every view has a link. */
export type Route = Partial<Record<Filter | "view" | "episode" | "beside" | "step" | "page", string>>;

const PAGE_ROWS = 100;
const SPLITS = splitNames(DATA.summary);

/** The values that each part of a route can have in this report, and what that part is called. */
export const CHOICES = {
  view: { noun: "view", values: ["leaderboard", "tasks", "episodes"] },
  bug: { noun: "bug setting", values: SPLITS.settings },
  mode: { noun: "mode of advice", values: SPLITS.modes },
  agent: { noun: "agent", values: DATA.summary.agents.map(({ agent }) => agent) },
  task: { noun: "task", values: DATA.summary.tasks.map(({ id }) => id) },
  verdict: { noun: "verdict", values: [...new Set<string>(DATA.episodes.map(({ verdict }) => verdict))].sort() },
  flag: { noun: "flag", values: [...new Set<string>(DATA.episodes.flatMap(({ flags }) => flags))].sort() },
  order: { noun: "order", values: ["hardest", "easiest", "agents differ"] },
};

export function routeOf(hash: string): Route {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function hashOf(route: Route): string {
  return `#${`${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}` || "view=leaderboard"}`;
}

export function link(selector: string, route: Route, ...children: Child[]): HTMLElement {
  return withAttributes(h(selector, children), { href: hashOf(route) });
}

export function viewOf({ view, episode }: Route): string {
  return episode ? "episodes" : view || "leaderboard";
}

/** A published report has figures for each bug setting, and doesn't say which task has which. */
export function knowsBugSetting(view: string): boolean {
  return !DATA.published || view === "leaderboard";
}

/** A card that says what this report lacks, if the route names anything of the kind. */
export function unknownValueCard(route: Route): Child {
  const refusal = (key: keyof Route, title: string, text: string) =>
    card(
      title,
      text,
      link("a", { ...route, [key]: "", ...(key === "episode" && { view: "episodes" }) }, "Go on without it"),
    );
  for (const key of ["episode", "beside"] as const) {
    if (route[key] && !episodeOf(route[key]))
      return refusal(key, "No such episode", `This report has no episode named "${route[key]}".`);
  }
  for (const [key, { noun, values }] of Object.entries(CHOICES)) {
    const value = route[key as keyof Route];
    if (!value || values.includes(value)) continue;
    const others = values.length > 0 ? ` It has ${listed(values)}.` : "";
    return refusal(key as keyof Route, `No such ${noun}`, `This report has no ${noun} "${value}".${others}`);
  }
  if (route.bug && !knowsBugSetting(viewOf(route)))
    return refusal("bug", "No bug settings", "This published report doesn't say which task has which bug setting.");
  return undefined;
}

/** The route's page of a long list, and the links to its neighbours. */
export function paged<T>(items: T[], route: Route): [shown: T[], pager: Child] {
  const last = Math.max(1, Math.ceil(items.length / PAGE_ROWS));
  const page = Math.min(last, Math.max(1, Math.trunc(Number(route.page)) || 1));
  const pager = h(
    "nav.pager",
    page > 1 && link("a.previous", { ...route, page: `${page - 1}` }, "← Previous"),
    h("span", `Page ${page} of ${last}`),
    page < last && link("a.next", { ...route, page: `${page + 1}` }, "Next →"),
  );
  return [items.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS), last > 1 && pager];
}
