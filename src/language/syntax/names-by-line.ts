import type { TreeFile } from "../../tree/tree.js";
import { descendants, type Node } from "./node.js";
import type { Parse } from "./parse.js";

/** How many names each line of a file has, leaving out every node that `counts` refuses and all that is below it. */
export async function namesByLine(
  parse: Parse,
  file: TreeFile,
  counts: (node: Node) => boolean,
): Promise<Map<number, number>> {
  const names = new Map<number, number>();
  for (const node of descendants(await parse(file), counts)) {
    if (node.type === "identifier" && counts(node)) names.set(node.line, (names.get(node.line) ?? 0) + 1);
  }
  return names;
}
