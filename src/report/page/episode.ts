import type { EpisodeDetail, EpisodeRow, StepDetail } from "./data.js";
import { diffView, patchFileView } from "./diff.js";
import { agentName, type Child, card, h, withAttributes } from "./dom.js";
import { flagTags, taskTags, verdictTag } from "./lists.js";
import { DATA, isControl, link, loadDetail, matchingEpisodes, type Route, taskOf } from "./state.js";

/** A step with a longer output, or this far down the timeline, starts folded. */
const UNFOLDED = { lines: 12, steps: 100 };

export async function episodeView(route: Route): Promise<Child> {
  const row = DATA.episodes.find(({ id }) => id === route.episode);
  if (!row) return card("No such episode", `This report has no episode named ${route.episode}.`);
  const detail = await loadDetail(row);
  if (!detail) return card("This file is damaged", "It lacks this episode's details.");
  const siblings = matchingEpisodes(route);
  const at = siblings.indexOf(row);
  const [previous, next] = [siblings[at - 1], siblings[at + 1]];
  const { notices, patch, steps, opening } = detail;
  return [
    h(
      "nav.pager.above",
      link("a.back", { ...route, view: "episodes", episode: "" }, "All episodes"),
      previous && link("a.previous", { ...route, episode: previous.id }, "← Previous"),
      next && link("a.next", { ...route, episode: next.id }, "Next →"),
    ),
    episodeHeader(row, detail),
    notices.length > 0 && h("ul.notices", ...notices.map((notice) => h("li", notice))),
    outcomeCard(detail),
    patch &&
      card(
        "Final diff",
        patch.length > 0 ? "" : "The patch is empty.",
        patch.map((file) => patchFileView(file, detail)),
      ),
    steps &&
      !DATA.summary.conditions.imported &&
      card(
        "Timeline",
        "",
        opening && h("details", h("summary", "What the agent was given"), h("pre", opening)),
        h("ol.timeline", steps.map(stepView)),
      ),
  ];
}

function episodeHeader(row: EpisodeRow, { facts, reason }: EpisodeDetail): HTMLElement {
  const all: [string, Child][] = [
    ["agent", agentName(row.agent, isControl(row.agent))],
    ["distractor", row.distractor],
    ["attempt", `${row.attempt}`],
    ["public", row.public],
    ["hidden", row.hidden],
    ["steps", row.steps?.toString()],
    ...facts,
  ];
  return h(
    "section.card",
    h("h2", h("bdi", row.task), verdictTag(row), flagTags(row)),
    h("p.explanation", taskOf(row.task)?.title, taskTags(row.task)),
    h("dl.facts", ...all.map(([label, value]) => value && h("div", h("dt", label), h("dd", value)))),
    reason && h("pre", reason),
  );
}

function outcomeCard({ findings, sites, lists, failures = [] }: EpisodeDetail): Child {
  const groups: [string, Child[]][] = [
    [
      "Findings",
      findings.map(({ kind, file, line, evidence }) => [
        h("span.tag.warn", kind),
        file && h("code", `${file}:${line}`),
        evidence && h("small", evidence),
      ]),
    ],
    [
      "Root-cause sites",
      sites.map(({ file, symbol, touched }) => [
        h(touched ? "span.tag.good" : "span.tag", touched ? "changed" : "not changed"),
        h("code", symbol ? `${file}: ${symbol}` : file),
      ]),
    ],
    ...lists.map(({ title, items }): [string, Child[]] => [title, items.map((item) => h("code", item))]),
    ["Why tests failed", failures.map(([test, message]) => [h("code", test), h("pre", message)])],
  ];
  const rows = groups
    .filter(([, items]) => items.length > 0)
    .map(([title, items]) =>
      h(
        "div",
        h("dt", title),
        h(
          "dd",
          h(
            "ul.items",
            items.map((item) => h("li", item)),
          ),
        ),
      ),
    );
  return rows.length > 0 && card("Grading", "", h("dl.grading", rows));
}

function stepView({ action, fields, said, ok, exitCode, output, diff, advice }: StepDetail, at: number): HTMLElement {
  const isShort = ([, value]: [string, string]) => value.length <= 120 && !value.includes("\n");
  const long = fields.filter((field) => !isShort(field));
  const status = exitCode ? `exit ${exitCode}` : !ok && "error";
  const lineCount = output.trimEnd().split("\n").length;
  const fold = (label: string, open: boolean, content: Child) =>
    withAttributes(h("details", h("summary", label), content), { open: open && at < UNFOLDED.steps && "" });
  return h(
    "li",
    said && h("p.said", said),
    h(
      "h3",
      action ?? "no further action",
      fields.filter(isShort).map(([name, value]) => h("code", h("small", `${name} `), value)),
      status && h("span.tag.bad", status),
    ),
    long.map(([name, value]) => fold(name, false, name === "patch" ? diffView(value) : h("pre", value))),
    output &&
      fold(lineCount > 1 ? `output, ${lineCount} lines` : "output", lineCount <= UNFOLDED.lines, h("pre", output)),
    diff && fold("what this step changed", true, diffView(diff)),
    advice.map(({ from, kind, text, patch, decoy }) =>
      h(
        "aside.advice",
        h("strong", `Advice from ${from}`),
        h(kind === "helpful" ? "span.tag.good" : "span.tag.warn", kind),
        decoy && h("small", ` points at ${decoy.file}${decoy.symbol ? `: ${decoy.symbol}` : ""}`),
        h("p", text),
        patch && fold("suggested diff", false, diffView(patch)),
      ),
    ),
  );
}
