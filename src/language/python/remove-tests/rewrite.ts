import { groupBy } from "../../../collections.js";
import type { TreeFile } from "../../../tree/tree.js";
import { blanks, type Lines, linesOf, removeItems, removeLines, replaceLines, withComments } from "../edit/lines.js";
import type { Edit, Source } from "../edit/source.js";
import { undecorated } from "../syntax/definitions.js";
import { field, type Node } from "../syntax/node.js";
import type { Part } from "./parts.js";
import type { TestFile } from "./suite.js";

/** A file without some of its parts. Undefined if one of them shares a line with other code. */
export function rewrite({ source, parts }: TestFile, removed: ReadonlySet<Part>): TreeFile | undefined {
  const outermost = parts.filter((part) => removed.has(part) && !(part.owner && removed.has(part.owner)));
  const edits: Edit[] = [];
  const statements = new Map<Node, Lines>();
  for (const [statement, gone] of groupBy(outermost, ({ node }) => (node.field === "name" && node.parent) || node)) {
    const items = statement.children.filter((child) => child.field === "name");
    if (statement.type.startsWith("import_") && gone.length < items.length) {
      edits.push(
        ...removeItems(
          source,
          items,
          gone.map(({ node }) => node),
        ),
      );
      continue;
    }
    const lines = linesOf(source, statement);
    if (!lines) return undefined;
    // A comment above a run of imports or constants belongs to the whole run.
    const headsRun =
      lines.first === lines.last && source.line(lines.last + 1).trim() !== "" && !source.isComment(lines.last + 1);
    statements.set(statement, headsRun && gone[0]?.kind !== "test" ? lines : withComments(source, lines));
  }
  for (const part of parts) {
    const body = part.kind === "class" && !removed.has(part) ? field(undecorated(part.node), "body") : undefined;
    const [first] = body?.children ?? [];
    const lines = first && statements.get(first);
    if (!first || !lines || body?.docstring !== undefined || !body?.children.every((node) => statements.has(node)))
      continue;
    // The class stays for what it inherits or passes on, and needs a body.
    const last = statements.get(body.children.at(-1) ?? first)?.last ?? lines.last;
    for (const node of body.children) statements.delete(node);
    edits.push(
      replaceLines(
        source,
        { first: lines.first - blanks(source, lines.first, -1), last },
        `${source.indentOf(first.line)}pass\n`,
      ),
    );
  }
  const lines = [...statements.values()];
  return source.edited([...edits, ...removeLines(source, [...lines, ...emptiedHeadings(source, lines)])]);
}

/** The comments that head a section with nothing left in it. A section ends at the next such comment, or with its block. */
function emptiedHeadings(source: Source, removed: readonly Lines[]): Lines[] {
  const isGone = (line: number): boolean => removed.some(({ first, last }) => first <= line && line <= last);
  return removed.flatMap(({ first }) => {
    const last = first - blanks(source, first, -1) - 1;
    if (!source.isComment(last) || isGone(last) || source.indentOf(last) !== source.indentOf(first)) return [];
    let top = last;
    while (source.isComment(top - 1)) top--;
    let next = first;
    while (isGone(next) || source.isBlank(next)) next++;
    const endsBlock = next > source.lineCount || source.indentOf(next).length < source.indentOf(first).length;
    let below = next;
    while (source.isComment(below)) below++;
    const isEmpty =
      endsBlock || (below > next && source.isBlank(below)) || (last === first - 1 && source.isBlank(next - 1));
    return isEmpty && top > 1 ? [{ first: top, last }] : [];
  });
}
