import type { EpisodeDetail, PatchFile, ShownFinding } from "./data.js";
import { h } from "./dom.js";
import { wordsOf } from "./terms.js";

/** A line of a diff, with its number in the file before and after the patch, where it is in that file. */
interface DiffLine {
  kind: "meta" | "added" | "removed" | "";
  text: string;
  before?: number;
  after?: number;
}

/** How the evidence began for removed code, in results from before findings had an `old_line`. */
const ABOUT_REMOVED = /^(Removes|Deletes|Changes or removes) /;

/** One file of the final patch. A finding stands under its line, or on top if the diff doesn't show that line. */
export function patchFileView({ path, text }: PatchFile, detail: EpisodeDetail): HTMLElement {
  const sites = detail.sites.filter(({ file }) => file === path);
  const names = sites.map(({ symbol }) => symbol?.split(".").at(-1));
  // The file's name stands above its diff already.
  const lines = diffLines(text).filter(
    (line) => line.kind !== "meta" || !/^(diff --git|index|---|\+\+\+) /.test(line.text),
  );
  const placed = detail.findings
    .filter(({ file }) => file === path)
    .map((finding) => ({ finding, line: lineOf(finding, lines) }));
  const notesAt = (line: DiffLine | undefined) =>
    placed.filter((each) => each.line === line).map(({ finding }) => findingNote(finding, !line));
  const rows = lines.map((line) => {
    const defined = line.after && /^.\s*(?:async def|def|class) (\w+)/.exec(line.text)?.[1];
    return [
      diffRow(line),
      defined && names.includes(defined) ? h("div.note.site", `root cause: ${defined}`) : null,
      notesAt(line),
    ];
  });
  const tags = sites.map(({ symbol, touched }) =>
    h("span.tag.site", `root cause${symbol ? `: ${symbol}` : ""}, ${touched ? "changed" : "not changed"}`),
  );
  return h("div.file", h("h3", h("code", path), tags), notesAt(undefined), h("div.diff", rows));
}

export function diffView(text: string): HTMLElement {
  return h("div.diff", diffLines(text).map(diffRow));
}

export function findingPlace({ line, old_line }: ShownFinding): string {
  return old_line ? `line ${old_line} before the patch` : `line ${line}`;
}

function lineOf({ line, old_line, evidence = "" }: ShownFinding, lines: DiffLine[]): DiffLine | undefined {
  if (old_line) return lines.find(({ before }) => before === old_line);
  if (!ABOUT_REMOVED.test(evidence)) return lines.find(({ after }) => after === line);
  // Such a number may be of either file, so it is believed only where the line has the code that is quoted.
  const quoted = evidence.slice(evidence.indexOf(": ") + 2).replace(/\s/g, "");
  return lines.find(({ before, text }) => {
    const code = text.slice(1).replace(/\s/g, "");
    return before === line && code !== "" && (code.includes(quoted) || quoted.startsWith(code));
  });
}

function diffLines(diff: string): DiffLine[] {
  let next: { before: number; after: number } | undefined;
  return diff
    .replace(/\n$/, "")
    .split("\n")
    .map((text): DiffLine => {
      const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
      if (hunk) next = { before: Number(hunk[1]), after: Number(hunk[2]) };
      else if (/^(diff --git |\[cut: )/.test(text)) next = undefined;
      if (hunk || !next || text.startsWith("\\")) return { kind: "meta", text };
      if (text.startsWith("-")) return { kind: "removed", text, before: next.before++ };
      if (text.startsWith("+")) return { kind: "added", text, after: next.after++ };
      return { kind: "", text, before: next.before++, after: next.after++ };
    });
}

function diffRow({ kind, text, before, after }: DiffLine): HTMLElement {
  return h(`div.line.${kind}`, h("span", `${before ?? ""}`), h("span", `${after ?? ""}`), h("code", text));
}

function findingNote(finding: ShownFinding, withPlace: boolean): HTMLElement {
  const { kind, evidence } = finding;
  return h(
    "div.note.finding",
    h("strong", wordsOf(kind)),
    withPlace && ` at ${findingPlace(finding)}:`,
    evidence && ` ${evidence}`,
  );
}
