// Moves between routes, so that Back, Esc and a reload each return the reader to the place that was left.
import { hashOf, type Route, routeOf } from "./route.js";
import { recall, remember } from "./storage.js";

interface Place {
  scroll: number;
  /** A selector for the link or control that was last used. */
  focus: string | undefined;
  /** For each part that folds, whether it was open. */
  open: boolean[];
}

/** What an entry of the browser's history holds, once it has been shown. */
interface Visit {
  /** The address of the list from which an episode was opened. */
  origin: string | undefined;
  /** The entry was made by typing, so further typing replaces it. */
  typed?: boolean;
}

/** Shows the route. It gives false, and shows nothing, if the address has changed again meanwhile. */
type Render = (route: Route, origin: string | undefined) => Promise<boolean>;

export class Navigation {
  readonly #places = new Map(recall<[string, Place][]>("sessionStorage", location.pathname));
  #shown: string | undefined;
  #origin: string | undefined;
  #focus: string | undefined;

  constructor(private readonly render: Render) {}

  start(): void {
    history.scrollRestoration = "manual";
    addEventListener("hashchange", () => void this.#arrive());
    addEventListener("pagehide", () => {
      this.#leave();
      remember("sessionStorage", location.pathname, [...this.#places].slice(-50));
    });
    for (const type of ["focusin", "click"]) addEventListener(type, (event) => this.#noteUse(event));
    void this.#arrive();
  }

  /** Changes a filter, as a step that Back undoes. The focus and the scroll position stay. */
  async filter(change: Route, typed: boolean): Promise<void> {
    this.#leave();
    const hash = hashOf({ ...routeOf(location.hash), ...change, page: "" });
    const visit: Visit = { origin: undefined, typed };
    history[typed && history.state?.typed ? "replaceState" : "pushState"](visit, "", hash);
    if (await this.render(routeOf(hash), undefined)) this.#shown = hash;
  }

  async #arrive(): Promise<void> {
    this.#leave();
    const hash = location.hash || hashOf({});
    const [route, earlier] = [routeOf(hash), history.state as Visit | null];
    const fromEpisode = Boolean(routeOf(this.#shown ?? "").episode);
    const returning = earlier !== null || (fromEpisode && hash === this.#origin);
    const origin = earlier ? earlier.origin : fromEpisode ? this.#origin : this.#shown;
    if (!earlier) history.replaceState({ origin } satisfies Visit, "");
    if (!(await this.render(route, origin))) return;
    [this.#shown, this.#origin, this.#focus] = [hash, origin, undefined];
    const place = returning && this.#places.get(hash);
    if (place) restorePlace(place);
    else showStart(route);
  }

  #leave(): void {
    if (this.#shown === undefined) return;
    this.#places.delete(this.#shown);
    this.#places.set(this.#shown, { scroll: scrollY, focus: this.#focus, open: folds().map(({ open }) => open) });
  }

  #noteUse({ type, target }: Event): void {
    const used = target instanceof Element ? target.closest("a[href], [name]") : null;
    if (!used) return;
    const attribute = used.hasAttribute("href") ? "href" : "name";
    const value = used.getAttribute(attribute) ?? "";
    this.#focus = `${used.closest("main") ? "main " : ""}[${attribute}="${CSS.escape(value)}"]`;
    // A link to the step that the address names already changes nothing in the address.
    if (type === "click" && value === location.hash) showStart(routeOf(value));
  }
}

function folds(): HTMLDetailsElement[] {
  return [...document.querySelectorAll("details")];
}

function restorePlace({ scroll, focus, open }: Place): void {
  for (const [at, fold] of folds().entries()) fold.open = open[at] ?? fold.open;
  scrollTo(0, scroll);
  const used = focus ? document.querySelector<HTMLElement>(focus) : null;
  (used ?? document.querySelector("main"))?.focus({ preventScroll: true });
}

/** Goes to the step that the route names, or else to the top. */
function showStart({ step }: Route): void {
  const fold = document.getElementById(`step-${step}`)?.querySelector("details");
  if (fold) {
    fold.open = true;
    fold.scrollIntoView();
  } else scrollTo(0, 0);
  (fold?.querySelector("summary") ?? document.querySelector("main"))?.focus({ preventScroll: true });
}
