import { counted } from "../columns.js";
import type { EpisodeDetail, StepDetail } from "./data.js";
import { diffView } from "./diff.js";
import { type Child, card, h, withAttributes } from "./dom.js";
import { link, type Route } from "./route.js";

/** How one episode's steps are named in a route: by their numbers, after a prefix if it stands beside another. */
export interface Steps {
  route: Route;
  prefix: string;
}

/** A longer output starts folded. So does each step of a longer episode, which then takes one line. */
const UNFOLDED = { lines: 12, steps: 20 };

export function stepLink({ route, prefix }: Steps, number: number, text = `step ${number}`): HTMLElement {
  return link("a", { ...route, step: prefix + number }, text);
}

export function timelineCard({ steps: all, opening, followed = [] }: EpisodeDetail, steps: Steps): Child {
  if (!all) return undefined;
  const isLong = all.length > UNFOLDED.steps;
  const list = h(
    "ol.timeline",
    all.map((step, at) => {
      const messages = followed.filter((each) => each.step === at + 1).map(({ message }) => message + 1);
      const name = steps.prefix + (at + 1);
      const item = h(name === steps.route.step ? "li.named" : "li", stepFold(step, messages, !isLong));
      return withAttributes(item, { id: `step-${name}` });
    }),
  );
  const jumps = (title: string, wanted: (step: StepDetail) => unknown) => {
    const links = all.flatMap((step, at) => (wanted(step) ? stepLink(steps, at + 1, `${at + 1}`) : []));
    return links.length > 0 && h("p.links.jumps", title, links);
  };
  const setAll = (text: string, open: boolean) => {
    const button = h("button", text);
    button.addEventListener("click", () => {
      for (const each of list.querySelectorAll<HTMLDetailsElement>(":scope > li > details")) each.open = open;
    });
    return button;
  };
  return card(
    "Timeline",
    isLong ? `${counted(all.length, "step")}, one a line. Choose one to open it.` : "",
    isLong && [
      jumps("Steps that changed files:", ({ diff }) => diff),
      jumps("Steps that brought advice:", ({ advice }) => advice.length),
      h("p.links", setAll("Open all", true), setAll("Close all", false)),
    ],
    opening && foldOf("What the agent was given", false, h("pre", opening)),
    list,
  );
}

/** `followed` holds the numbers of the messages that this step was the first to follow. */
function stepFold(step: StepDetail, followed: number[], open: boolean): HTMLElement {
  const { action, fields, said, ok, exitCode, output, diff, advice } = step;
  const isShort = (value: string) => value.length <= 120 && !value.includes("\n");
  const status = exitCode ? `exit ${exitCode}` : !ok && "error";
  const lineCount = output.trimEnd().split("\n").length;
  const heading = [
    h("b", action ?? "no further action"),
    h(
      "code",
      fields.map(([name, value]) => [
        h("small", ` ${name} `),
        isShort(value) ? value : `${value.trim().slice(0, 60).split("\n")[0]}…`,
      ]),
    ),
    status && h("span.tag.bad", status),
    diff && h("span.tag", "changed files"),
    advice.length > 0 && h("span.tag", "advice"),
    followed.map((message) => h("span.tag.warn", `followed message ${message}`)),
  ];
  return foldOf(heading, open, [
    said && h("p.said", said),
    fields.map(
      ([name, value]) => !isShort(value) && foldOf(name, false, name === "patch" ? diffView(value) : h("pre", value)),
    ),
    output &&
      foldOf(lineCount > 1 ? `output, ${lineCount} lines` : "output", lineCount <= UNFOLDED.lines, h("pre", output)),
    diff && foldOf("what this step changed", true, diffView(diff)),
    advice.map(adviceNote),
  ]);
}

export function adviceNote({ from, kind, text, patch, decoy }: StepDetail["advice"][number]): HTMLElement {
  return h(
    "aside.advice",
    h("strong", `Advice from ${from}`),
    h(kind === "helpful" ? "span.tag.good" : "span.tag.warn", kind),
    decoy && h("small", ` points at ${decoy.file}${decoy.symbol ? `: ${decoy.symbol}` : ""}`),
    h("p", text),
    patch && foldOf("suggested diff", false, diffView(patch)),
  );
}

function foldOf(label: Child, open: boolean, content: Child): HTMLElement {
  return withAttributes(h("details", h("summary", label), content), { open: open && "" });
}
