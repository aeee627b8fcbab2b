import { conditionsText } from "../columns.js";
import { type Child, h, withAttributes } from "./dom.js";
import { episodeView } from "./episode.js";
import { FilterBar } from "./filters.js";
import { episodeList, taskGrid } from "./lists.js";
import { overview } from "./overview.js";
import { currentRoute, DATA, link, type Route } from "./state.js";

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
  ["/", "label:not([hidden]):has(input)"],
]);

const tabs = h("nav.tabs");
const main = withAttributes(h("main"), { tabindex: "-1" });
const filterBar = new FilterBar(render);
const themeButton = h("button.theme", "Light / dark");

document.body.prepend(
  h(
    "header",
    h("div", h("h1", DATA.summary.title ?? "trap-orchestrate"), h("p.explanation", conditionsText(DATA.summary))),
    DATA.published && h("span.tag", "hidden material left out"),
    themeButton,
  ),
  h("div.toolbar", tabs, filterBar.element),
  main,
  h(
    "footer",
    h("span", `trap-orchestrate ${DATA.summary.versions.join(", ")}`),
    h("span", "Keys: 1 2 3 views · j k next, previous · / search · Esc back · t theme"),
  ),
);
themeButton.addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
});
addEventListener("keydown", (event) => {
  const selector = SHORTCUTS.get(event.key);
  const typing = (event.target as Element).matches("input, select");
  if (!selector || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  document.querySelector<HTMLElement>(selector)?.click();
});
addEventListener("hashchange", async () => {
  await render();
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
});
void render();

async function render(): Promise<void> {
  const { hash } = location;
  const route = currentRoute();
  const wanted = route.episode ? "episodes" : route.view;
  const [current, title, show] = VIEWS.find(([name]) => name === wanted) ?? (VIEWS[0] as (typeof VIEWS)[number]);
  const content = route.episode ? await episodeView(route) : show(route);
  if (location.hash !== hash) return;
  const tab = (view: string, label: string) => link("a", { view, bug: route.bug, mode: route.mode }, label);
  tabs.replaceChildren(
    ...VIEWS.map(([name, label]) => withAttributes(tab(name, label), { "aria-current": name === current && "page" })),
  );
  filterBar.show(current, route);
  main.replaceChildren(h("div.view", content));
  document.title = `${route.episode ?? title} · trap-orchestrate`;
}
