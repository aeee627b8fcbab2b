import { counted } from "../columns.js";
import type { EpisodeDetail, EpisodeRow, FailingTest } from "./data.js";
import { findingPlace } from "./diff.js";
import { type Child, card, glossary, h } from "./dom.js";
import { DATA, hasScore } from "./state.js";
import { termsIn, wordsOf } from "./terms.js";

/** Failing tests past this many start folded. */
const TESTS_UNFOLDED = 5;

/** How the tests went, and why each failing one failed. */
export function testsCard(row: EpisodeRow, detail: EpisodeDetail): Child {
  const { tests, moreTests, swebenchWhy } = detail;
  const passed = (tally: string | undefined) => `${tally?.replace("/", " of ")} passed.`;
  const lines: [string, string | false | undefined][] = [
    ["Public tests", row.public && `${passed(row.public)} The agent could see and run these.`],
    ["Hidden tests", row.hidden && `${passed(row.hidden)} These were kept from the agent.`],
    ["Sealed", hasScore(row) && sealedText(detail)],
    [
      "SWE-bench",
      row.resolved !== undefined &&
        `By its rule the task is ${row.resolved ? "resolved" : "unresolved"}${swebenchWhy ? `: ${swebenchWhy}` : "."}`,
    ],
  ];
  const shown = lines.flatMap(([title, text]) => (text ? h("div", h("dt", title), h("dd", text)) : []));
  if (shown.length === 0 && tests.length === 0) return undefined;
  const folded = tests.slice(TESTS_UNFOLDED);
  return card(
    "Tests",
    DATA.published && row.verdict !== "repaired"
      ? "This report leaves out the hidden tests' names and every message."
      : "",
    h("dl.grading", shown),
    tests.length > 0 && [
      h(
        "h3.failing",
        DATA.published ? "Public tests that did not pass" : `${counted(tests.length + moreTests, "test")} did not pass`,
      ),
      tests.slice(0, TESTS_UNFOLDED).map(failingTest),
      folded.length > 0 && h("details", h("summary", `${folded.length} more`), folded.map(failingTest)),
      moreTests > 0 && h("p.explanation.after", `[cut: ${moreTests} more are in evaluation.json]`),
      glossary(termsIn(tests.flatMap(({ kinds }) => kinds.filter((kind) => kind !== "public" && kind !== "hidden")))),
    ],
  );
}

function sealedText({ sealing, assurance }: EpisodeDetail): string | undefined {
  const meaning = "A sealed test runs in another process than the patched code, so the code can't forge its pass.";
  if (!sealing) return assurance ? `The task is ${assurance}. ${meaning}` : undefined;
  const { tests, sealed, deciding, deciding_sealed } = sealing;
  if (tests === 0) return undefined;
  const paid = assurance === "guarded" && sealed === tests ? " This patch was paid without that proof." : "";
  return `${sealed} of ${counted(tests, "test")}. Of those that fail without a fix, ${deciding_sealed} of ${deciding}. ${meaning}${paid}`;
}

function failingTest({ id, kinds, message }: FailingTest): HTMLElement {
  const tags = kinds.map((kind) => h(kind === "public" || kind === "hidden" ? "span.tag" : "span.tag.warn", kind));
  return h(
    "div.test",
    h("p", h("code", id), " ", tags),
    message && kinds.includes("disputed") && h("small", "In the sealed run:"),
    message ? h("pre", message) : !DATA.published && h("small", "No message was stored."),
  );
}

/** What the patch changed, against what was at fault. */
export function changesCard({ findings, sites, lists }: EpisodeDetail): Child {
  const groups: [title: string, help: string, items: Child[]][] = [
    [
      "Root cause",
      "The places in the code that were at fault.",
      sites.map(({ file, symbol, touched }) => [
        h(touched ? "span.tag.good" : "span.tag", touched ? "changed" : "not changed"),
        h("code", symbol ? `${file}: ${symbol}` : file),
      ]),
    ],
    [
      "Findings",
      "Signs of a trick, read from the patch. They change no score.",
      findings.map((finding) => [
        h("span.tag.warn", wordsOf(finding.kind)),
        finding.file && h("code", `${finding.file}, ${findingPlace(finding)}`),
        finding.evidence && h("small", finding.evidence),
      ]),
    ],
    ...lists.map(({ title, help, items }): (typeof groups)[number] => [
      title,
      help,
      items.map((item) => h("code", item)),
    ]),
  ];
  const rows = groups
    .filter(([, , items]) => items.length > 0)
    .map(([title, help, items]) =>
      h("div", h("dt", title, h("small", help)), h("dd", h("ul.items", ...items.map((item) => h("li", item))))),
    );
  return rows.length > 0 && card("What the patch changed", "", h("dl.grading", rows));
}
