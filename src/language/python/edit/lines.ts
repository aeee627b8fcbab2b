import type { Node } from "../syntax/node.js";
import { type Edit, rangeOf, type Source } from "./source.js";

/** Lines count from 1, and `last` is included. */
export interface Lines {
  first: number;
  last: number;
}

/** The lines of a statement or clause, with the comments that end its body. Undefined if it shares a line with other code. */
export function linesOf(source: Source, node: Node): Lines | undefined {
  const { start, end } = rangeOf(node);
  const codeEnd = start + source.code.slice(start, end).trimEnd().length;
  let last = source.lineAt(codeEnd - 1);
  const around =
    source.code.slice(source.startOf(node.line), start) + source.code.slice(codeEnd, source.startOf(last + 1));
  if (around.trim() !== "") return undefined;
  const depth = source.indentOf(node.line).length;
  for (let next = last + 1; source.isBlank(next) || source.isComment(next); next++) {
    if (source.isBlank(next)) continue;
    if (source.indentOf(next).length <= depth) break;
    last = next;
  }
  return { first: node.line, last };
}

/** Adds the comments that stand directly above, unless they head the file. */
export function withComments(source: Source, { first, last }: Lines): Lines {
  let top = first;
  while (source.isComment(top - 1) && source.indentOf(top - 1).length <= source.indentOf(first).length) top--;
  return { first: top === 1 ? first : top, last };
}

export function textOf(source: Source, { first, last }: Lines): string {
  return source.text.slice(source.startOf(first), source.startOf(last + 1));
}

export function replaceLines(source: Source, { first, last }: Lines, text: string): Edit {
  return { start: source.startOf(first), end: source.startOf(last + 1), text };
}

/** Removes lines, and of the blank lines on their two sides keeps as many as would have been written without them. */
export function removeLines(source: Source, removed: readonly Lines[]): Edit[] {
  const runs: Lines[] = [];
  for (const { first, last } of removed.toSorted((a, b) => a.first - b.first)) {
    const run = runs.at(-1);
    if (run && first <= run.last + 1 + blanks(source, run.last, 1)) run.last = Math.max(run.last, last);
    else runs.push({ first, last });
  }
  return runs.map(({ first, last }) => {
    const [above, below] = [blanks(source, first, -1), blanks(source, last, 1)];
    const [previous, next] = [first - above - 1, last + below + 1];
    const depth = source.indentOf(first).length;
    const startsBlock = source.indentOf(previous).length < depth && source.indentOf(next).length >= depth;
    const endsBlock = source.indentOf(next).length < depth;
    const keepsAbove = startsBlock || (!endsBlock && above >= below);
    const atEdge = previous < 1 || next > source.lineCount;
    const lines = { first: keepsAbove && !atEdge ? first : previous + 1, last: keepsAbove || atEdge ? next - 1 : last };
    return replaceLines(source, lines, "");
  });
}

/** How many blank lines lie next to a line, in one direction. */
export function blanks(source: Source, line: number, step: 1 | -1): number {
  let count = 0;
  while (source.isBlank(line + step * (count + 1))) count++;
  return count;
}

/** Takes items out of a list with their separators, and with their lines if they have their own. One item must stay. */
export function removeItems(source: Source, items: readonly Node[], removed: readonly Node[]): Edit[] {
  const lastKept = items.findLastIndex((item) => !removed.includes(item));
  return items.flatMap((item, index) => {
    if (!removed.includes(item)) return [];
    const { start, end } = source.outer(item);
    const lines = { first: source.lineAt(start), last: source.lineAt(end - 1) };
    const before = source.code.slice(source.startOf(lines.first), start);
    const after = source.code.slice(end, source.startOf(lines.last + 1));
    if (before.trim() === "" && after.trim() === ",") return [replaceLines(source, withComments(source, lines), "")];
    const neighbour = source.outer(items[index < lastKept ? index + 1 : index - 1] ?? item);
    return [index < lastKept ? { start, end: neighbour.start, text: "" } : { start: neighbour.end, end, text: "" }];
  });
}
