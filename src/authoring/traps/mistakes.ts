import { diffArrays } from "diff";
import { languageOf } from "../../language/index.js";
import type { Span } from "../../language/language.js";
import type { Tree } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";

export type MistakeKind =
  | "boundary"
  | "logic"
  | "condition"
  | "arithmetic"
  | "constant"
  | "name"
  | "unadjusted"
  | "surplus"
  | "order"
  | "missing_case"
  | "missing_handler"
  | "missing_step"
  | "other";

/** What an edit implies was wrong. A true fix and a false one are read in the same way, so their advice sounds alike. */
export interface Mistake {
  kind: MistakeKind;
  /** The line that is changed, or else the nearest to what is added, before the edit. */
  line: number;
  code: string;
}

const TOKEN = /[\p{L}\p{N}_$]+|[<>=!]==?|&&|\|\||\/\/|\*\*|\S/gu;
const CONDITION = /^(\} else |el)?(if|while)\b/;

/** Reads the first change to code in a file, or in these spans of it. Undefined if there is none. */
export function mistakeIn(before: Tree, after: Tree, file: string, spans: readonly Span[] = []): Mistake | undefined {
  const [old, now] = [codeLines(before, file), codeLines(after, file)];
  const parts = diffArrays(old, now, { comparator: (a, b) => a.text === b.text });
  const isInside = ({ line }: Line) =>
    spans.length === 0 || spans.some(({ startLine, endLine }) => line >= startLine && line <= endLine);
  const all = (side: "added" | "removed") => parts.flatMap((part) => (part[side] ? part.value : []));
  let at = 0;
  for (const [index, part] of parts.entries()) {
    if (part.added || part.removed) {
      const next = parts[index + 1];
      const [removed, added] = part.added ? [[], part.value] : [part.value, next?.added ? next.value : []];
      const place = (part.added ? [old[at], old[at - 1]] : removed).find((each) => each && isInside(each));
      const isMoved = textsOf(all("added")).sort().join("\n") === textsOf(all("removed")).sort().join("\n");
      if (place)
        return {
          line: place.line,
          code: place.code,
          kind: isMoved ? "order" : kindOf(textsOf(removed), textsOf(added)),
        };
    }
    if (!part.added) at += part.value.length;
  }
  return undefined;
}

type Line = Omit<Mistake, "kind"> & { text: string };

/** The lines that hold more than comments and strings. */
function codeLines(tree: Tree, file: string): Line[] {
  const text = textOf(tree, file);
  const bare = (languageOf(file)?.codeOnly(text) ?? text).split("\n");
  return text
    .split("\n")
    .flatMap((code, at) => (bare[at]?.trim() ? [{ line: at + 1, code: code.trim(), text: code }] : []));
}

function textsOf(lines: readonly Line[]): string[] {
  return lines.map(({ code }) => code);
}

function kindOf(removed: readonly string[], added: readonly string[]): MistakeKind {
  const [was = "", is = ""] = [removed[0], added[0]];
  if (!is) return "surplus";
  if (/^try\b/.test(is) && !/^try\b/.test(was)) return "missing_handler";
  if (added.length > removed.length && added.some((code) => /^if\b/.test(code)) && !CONDITION.test(was)) {
    return "missing_case";
  }
  if (!was) return "missing_step";

  const tokens = (lines: readonly string[]): string[] => lines.join(" ").match(TOKEN) ?? [];
  const parts = diffArrays(tokens(removed), tokens(added));
  const changed = (side: "added" | "removed") => parts.flatMap((part) => (part[side] ? part.value : []));
  const [gone, come] = [changed("removed"), changed("added")];
  const only = (pattern: RegExp) => [...gone, ...come].every((token) => pattern.test(token));
  if (only(/^[<>]=?$/)) return "boundary";
  if (gone.length > 0 && come.length > 0 && only(/^(and|or|&&|\|\|)$/)) return "logic";
  if (CONDITION.test(was)) return "condition";
  if (gone.toSorted().join(" ") === come.toSorted().join(" ")) return "order";
  if (only(/^(\d+|True|False|None|true|false|null|nil)$/)) return "constant";
  if (only(/^(\d+|[-+*/%()]|\/\/|\*\*)$/)) return "arithmetic";
  if (gone.length === 0) return "unadjusted";
  if (come.length === 0) return "surplus";
  return gone.length === 1 && come.length === 1 && only(/^\w+$/) ? "name" : "other";
}
