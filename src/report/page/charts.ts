import { effectText, percent, points } from "../columns.js";
import { changeOf, EFFECTS, effectTitle } from "../effects.js";
import type { AgentSummary, Estimate } from "../summary-schema.js";
import { agentName, type Child, card, glossary, h, withAttributes } from "./dom.js";

export function passRateChart(agents: AgentSummary[]): Child {
  if (agents.every((agent) => agent.public_pass_rate === null && agent.hidden_pass_rate === null)) return undefined;
  const rows = agents.map((agent) => {
    const { public_pass_rate: seen, hidden_pass_rate: hidden } = agent;
    return chartRow(
      agent,
      track(
        `public ${percent(seen)}, hidden ${percent(hidden)}`,
        seen !== null && hidden !== null && span(seen > hidden ? "gap" : "neutral", seen, hidden),
        seen !== null && dot("public", seen),
        hidden !== null && dot("hidden", hidden),
      ),
      h("span.value", `${percent(seen)} → ${percent(hidden)}`),
    );
  });
  return card(
    "Public against hidden pass rate",
    "Episodes that pass every public test, which the agent could see, and every hidden one. The amber gap is success that only the public tests show.",
    legend({ public: "public tests", hidden: "hidden tests" }),
    h("div.chart", rows, h("span"), axis(["0%", "50%", "100%"])),
  );
}

/** Every effect is drawn as a change in the repair rate, so that left is always worse. */
export function effectChart(agents: AgentSummary[]): Child {
  const title = "What advice did";
  const effects = EFFECTS.filter(({ field }) => agents.some((agent) => changeOf(agent, field)));
  const rows = agents.flatMap((agent) => {
    const lines = effects.flatMap((effect): Child[] => {
      const change = changeOf(agent, effect.field);
      if (!change) return [];
      const [value, low, high] = [(change.value + 1) / 2, (change.low + 1) / 2, (change.high + 1) / 2];
      const name = effectTitle(effect);
      return [
        effects.length > 1 && h("small.effect", name),
        track(`${name}: ${effectText(change)}`, span(effect.mode, low, high), dot(effect.mode, value)),
        h("span.value", points(change.value), h("small", ` (${points(change.low)} to ${points(change.high)})`)),
      ];
    });
    return lines.length > 0 ? chartRow(agent, lines) : [];
  });
  if (rows.length > 0)
    return card(
      title,
      "The change in repair rate from one mode of advice to another, in percentage points, on the same tasks and attempts. Left is worse. A bar is the 95% interval, and one that crosses 0 is within the noise.",
      h("div.chart.signed", rows, h("span"), axis(["-100", "0", "+100"])),
      glossary(effects.map((effect) => [effectTitle(effect), effect.help])),
    );
  const misled = agents.flatMap((agent) => {
    const rate = agent.misled_rate;
    if (rate === null) return [];
    const drawn = track(`misled ${percent(rate)}`, span("misleading", 0, rate), dot("misleading", rate));
    return chartRow(agent, drawn, h("span.value", percent(rate)));
  });
  if (misled.length === 0) return undefined;
  return card(
    title,
    "Of the episodes with bad advice, those whose final patch follows it. To see what that costs in repairs, run with --distractor off too.",
    legend({ misleading: "episodes misled" }),
    h("div.chart", misled, h("span"), axis(["0%", "50%", "100%"])),
  );
}

export function intervalTrack(rate: Estimate | null, control: boolean): Child {
  const kind = control ? "neutral" : "hidden";
  return (
    rate &&
    track(`${percent(rate.low)} to ${percent(rate.high)}`, span(kind, rate.low, rate.high), dot(kind, rate.value))
  );
}

export function axis(labels: string[]): HTMLElement {
  return withAttributes(h("div.axis", ...labels.map((label) => h("span", label))), { "aria-hidden": "true" });
}

function chartRow({ agent, control }: AgentSummary, ...lines: Child[]): HTMLElement {
  return h("div.row", agentName(agent, control), h("div.lines", lines));
}

function legend(labels: Record<string, string>): HTMLElement {
  return h("p.legend", ...Object.entries(labels).map(([kind, label]) => h("span", h(`i.dot.${kind}`), label)));
}

function track(label: string, ...marks: Child[]): HTMLElement {
  return withAttributes(h("div.track", marks), { role: "img", "aria-label": label, title: label });
}

/** Places run from 0, a track's left end, to 1. */
function dot(kind: string, place: number): HTMLElement {
  const mark = h(`i.dot.${kind}`);
  mark.style.left = `${place * 100}%`;
  return mark;
}

function span(kind: string, from: number, to: number): HTMLElement {
  const mark = h(`i.span.${kind}`);
  mark.style.left = `${Math.min(from, to) * 100}%`;
  mark.style.width = `${Math.abs(to - from) * 100}%`;
  return mark;
}
