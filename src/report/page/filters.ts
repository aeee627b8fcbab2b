import { h, withAttributes } from "./dom.js";
import { CHOICES, type Filter, knowsBugSetting, type Route, viewOf } from "./route.js";
import { wordsOf } from "./terms.js";

const FILTERS: [Filter, label: string, views: string[]][] = [
  ["bug", "Bug", ["leaderboard", "tasks", "episodes"]],
  ["mode", "Advice", ["leaderboard", "tasks", "episodes"]],
  ["agent", "Agent", ["episodes"]],
  ["task", "Task", ["episodes"]],
  ["verdict", "Verdict", ["episodes"]],
  ["flag", "Flag", ["episodes"]],
  ["order", "Order", ["tasks"]],
  ["search", "Search", ["tasks", "episodes"]],
];

/** The filters stay in the page from view to view, so that one keeps the focus while it is being changed. */
export class FilterBar {
  readonly element: HTMLElement;
  readonly #controls;

  constructor(changed: (change: Route, typed: boolean) => void) {
    this.#controls = FILTERS.map(([name, text, views]) => {
      const element = name === "search" ? withAttributes(h("input"), { type: "search" }) : selectFor(name);
      const control = withAttributes(element, { name }) as HTMLInputElement | HTMLSelectElement;
      control.addEventListener("input", () => changed({ [name]: control.value }, name === "search"));
      return { name, views, control, label: h("label", text, control) };
    });
    this.element = h("div.filters", ...this.#controls.map(({ label }) => label));
  }

  show(route: Route): void {
    const view = viewOf(route);
    for (const { name, views, control, label } of this.#controls) {
      label.hidden = Boolean(route.episode) || !views.includes(view) || (name === "bug" && !knowsBugSetting(view));
      if (control.value !== (route[name] ?? "")) control.value = route[name] ?? "";
    }
  }
}

function selectFor(name: Exclude<Filter, "search">): HTMLElement {
  const option = (value: string, text: string) => withAttributes(h("option", text), { value });
  return h(
    "select",
    option("", name === "order" ? "by name" : "all"),
    CHOICES[name].values.map((value) => option(value, name === "verdict" ? wordsOf(value) : value)),
  );
}
