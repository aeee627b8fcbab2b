import { conditionsText, dateText } from "../conditions.js";
import { type Child, h, withAttributes } from "./dom.js";
import { episodeTitle, episodeView } from "./episode.js";
import { episodeList } from "./episode-list.js";
import { FilterBar } from "./filters.js";
import { liveBanner } from "./live.js";
import { Navigation } from "./navigation.js";
import { overview } from "./overview.js";
import { knowsBugSetting, link, type Route, unknownValueCard, viewOf } from "./route.js";
import { DATA, episodeOf } from "./state.js";
import { taskGrid } from "./task-grid.js";
import { themeButton } from "./theme.js";

const TITLE = DATA.summary.title ?? "Bug repair report";

const VIEWS: [name: string, title: string, show: (route: Route) => Child][] = [
  ["leaderboard", "Leaderboard", overview],
  ["tasks", "Tasks", taskGrid],
  ["episodes", "Episodes", episodeList],
];

/** Each key stands for a click on an element, if the page has one. */
const SHORTCUTS = new Map([
  ["1", ".tabs a:nth-child(1)"],
  ["2", ".tabs a:nth-child(2)"],
  ["3", ".tabs a:nth-child(3)"],
  ["j", "a.next"],
  ["k", "a.previous"],
  ["Escape", "a.back"],
  ["t", "button.theme"],
  ["/", "label:not([hidden]):has([name=search])"],
]);

const tabs = h("nav.tabs");
const main = withAttributes(h("main"), { tabindex: "-1" });
const navigation = new Navigation(render);
const filterBar = new FilterBar((change, typed) => void navigation.filter(change, typed));

document.body.prepend(
  h(
    "header",
    h("h1", TITLE),
    themeButton(),
    h(
      "p.explanation",
      [dateText(DATA.began), conditionsText(DATA.summary)].filter(Boolean).join(" · "),
      DATA.published && h("span.tag", "hidden material left out"),
    ),
    DATA.reloadMs !== undefined && liveBanner(DATA.reloadMs),
  ),
  h("div.toolbar", tabs, filterBar.element),
  main,
  h(
    "footer",
    h("span", `trap-orchestrate ${DATA.summary.versions.join(", ")}`),
    h("span", "Keys: 1 2 3 views · j k next, previous · / search · Esc back · t theme"),
  ),
);
addEventListener("keydown", (event) => {
  const selector = SHORTCUTS.get(event.key);
  const typing = (event.target as Element).matches("input, select");
  if (!selector || (typing && event.key !== "Escape") || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // In a field, Esc would clear the search. It leaves the field instead, so that the other keys work again.
  if (typing) main.focus({ preventScroll: true });
  else document.querySelector<HTMLElement>(selector)?.click();
});
navigation.start();

async function render(route: Route, origin: string | undefined): Promise<boolean> {
  const { hash } = location;
  const [current, title, show] = VIEWS.find(([name]) => name === viewOf(route)) ?? [];
  const episode = episodeOf(route.episode);
  const content = unknownValueCard(route) ?? (episode ? await episodeView(episode, route, origin) : show?.(route));
  if (location.hash !== hash) return false;
  tabs.replaceChildren(
    ...VIEWS.map(([view, label]) => {
      const tab = link("a", { view, bug: knowsBugSetting(view) ? route.bug : "", mode: route.mode }, label);
      return withAttributes(tab, { "aria-current": view === current && "page" });
    }),
  );
  filterBar.show(route);
  main.replaceChildren(h("div.view", content));
  document.title = [episode ? episodeTitle(episode) : title, TITLE].filter(Boolean).join(" · ");
  return true;
}
