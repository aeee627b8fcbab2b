import { progressText } from "../conditions.js";
import { h, withAttributes } from "./dom.js";
import { routeOf } from "./route.js";
import { DATA, episodeOf } from "./state.js";

/** The page waits at least this long after the reader's last move, and longer while a list of choices may be open. */
const IDLE_MS = { reading: 4000, choosing: 30_000 };

/** Says that the run is still going, and reloads the page whenever that would disturb nobody. */
export function liveBanner(reloadMs: number): HTMLElement {
  const box = withAttributes(h("input"), { type: "checkbox", checked: "" }) as HTMLInputElement;
  let lastMove = Date.now();
  for (const type of ["pointerdown", "keydown", "scroll", "hashchange"])
    addEventListener(type, () => (lastMove = Date.now()), { passive: true });
  const timer = setInterval(() => {
    const idle = document.activeElement?.matches("select") ? IDLE_MS.choosing : IDLE_MS.reading;
    const { episode, beside } = routeOf(location.hash);
    const isFinal = episode && ![episode, beside].some((id) => episodeOf(id)?.verdict === "unfinished");
    const selecting = getSelection()?.type === "Range";
    if (!box.checked || isFinal || selecting || Date.now() - lastMove < Math.max(idle, reloadMs)) return;
    clearInterval(timer);
    location.reload();
  }, 1000);
  return h(
    "div.live",
    h("span", `The run is still going: ${progressText(DATA.summary)}`),
    h("label", box, "Reload by itself"),
  );
}
