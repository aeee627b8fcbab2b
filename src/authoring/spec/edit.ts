import { diffArrays } from "diff";
import { subtract } from "../../collections.js";
import { decodeText } from "../../language/text.js";
import type { Changes, Tree } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import { indentOf } from "./sections.js";

/** What a bug does to the healthy source. */
export interface Edit {
  /** The healthy lines that it removes or changes, or adds code after, by file. */
  lines: ReadonlyMap<string, number[]>;
  /** Their text. */
  removed: string;
  /** That, with the `if` or `except` that each lies directly under, and the comments just above. */
  context: string;
  /** Whether it only moves a limit or changes how a number is rounded. */
  isMarginal: boolean;
}

const MARGINAL = /^([<>]=?|\/\/?|round|int|floor|ceil|trunc|[()])$/;

export function editOf(healthy: Tree, changes: Changes): Edit {
  const lines = new Map<string, number[]>();
  const [removed, added, context]: [string[], string[], string[]] = [[], [], []];
  for (const [path, file] of changes) {
    const before = textOf(healthy, path).split("\n");
    const changed: number[] = [];
    let at = 0;
    for (const part of diffArrays(before, file ? decodeText(file.content).split("\n") : [])) {
      if (part.added) added.push(...part.value);
      if (part.added && !changed.includes(at)) changed.push(at + 1);
      if (part.removed) removed.push(...part.value);
      if (part.removed) changed.push(...part.value.map((_, offset) => at + offset + 1));
      if (!part.added) at += part.value.length;
    }
    lines.set(path, changed);
    context.push(...changed.flatMap((line) => leadIn(before, line - 1)));
  }
  const [old, now] = [tokensIn(removed), tokensIn(added)];
  const differing = [...subtract(old, now, String), ...subtract(now, old, String)];
  const isLimit = differing.every((token) => /^\d/.test(token)) && old.some((token) => /^[<>]/.test(token));
  return {
    lines,
    removed: removed.join("\n"),
    context: [...context, ...removed].join("\n"),
    isMarginal: differing.length > 0 && (isLimit || differing.every((token) => MARGINAL.test(token))),
  };
}

function tokensIn(lines: readonly string[]): string[] {
  return lines.join("\n").match(/\w+|[<>=!]=|\/\/|\S/g) ?? [];
}

function leadIn(lines: readonly string[], at: number): string[] {
  const above = lines.slice(0, at);
  const comments = above.slice(above.findLastIndex((line) => !/^\s*#/.test(line)) + 1);
  const header = above.findLast((line) => line.trim() !== "" && indentOf(line) < indentOf(lines[at] ?? ""));
  return header && /^\s*(if|elif|except)\b/.test(header) ? [header, ...comments] : comments;
}
