import { setImmediate } from "node:timers/promises";
import { MB } from "../../../limits.js";
import type { Tree, TreeFile } from "../../../tree/tree.js";
import { shuffled } from "../../hash.js";
import { MAX_FILE_BYTES } from "../../language.js";

const MAX_SEARCHED_FILES = 2000;
const MAX_SEARCHED_BYTES = 32 * MB;
const MAX_PARSED_BYTES = MB;
const MAX_LITERALS = 50;

/**
 * The test files in which to look for some literals. A small suite is taken whole, since a literal can be spelled in
 * many ways. Of a large one, only the files whose text holds the most of the literals are taken.
 */
export async function chooseTests(tree: Tree, paths: string[], literals: readonly string[]): Promise<TreeFile[]> {
  const longest = [...new Set(literals)].sort((a, b) => b.length - a.length).slice(0, MAX_LITERALS);
  const searched: { file: TreeFile; bytes: number; score: number }[] = [];
  let total = 0;
  for (const path of shuffled(paths, 0).slice(0, MAX_SEARCHED_FILES)) {
    await setImmediate();
    const file = tree.get(path);
    const content = file?.content;
    if (!file || !content || content.length > MAX_FILE_BYTES) continue;
    const score = longest.reduce((sum, literal) => sum + (content.includes(literal) ? literal.length : 0), 0);
    searched.push({ file, bytes: content.length, score });
    total += content.length;
    if (total > MAX_SEARCHED_BYTES) break;
  }
  if (total <= MAX_PARSED_BYTES) return searched.map(({ file }) => file);

  const chosen: TreeFile[] = [];
  let bytesLeft = MAX_PARSED_BYTES;
  for (const { file, bytes, score } of searched.sort((a, b) => b.score - a.score)) {
    if (score === 0 || bytes > bytesLeft) continue;
    chosen.push(file);
    bytesLeft -= bytes;
  }
  return chosen;
}
