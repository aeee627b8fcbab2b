import { setImmediate } from "node:timers/promises";
import { MB } from "../../limits.js";
import type { Tree } from "../../tree/tree.js";
import { shuffled } from "../hash.js";
import { MAX_FILE_BYTES } from "../language.js";

const MAX_SEARCHED_FILES = 2000;
const MAX_SEARCHED_BYTES = 32 * MB;
const MAX_PARSED_BYTES = MB;
const MAX_LITERALS = 50;

/**
 * The test files in which to look for some literals. A small suite is taken whole, since a literal can be spelled in
 * many ways. Of a large one, only the files whose text holds the most of the literals are taken.
 */
export async function chooseTests(tree: Tree, paths: string[], literals: readonly string[]): Promise<string[]> {
  const longest = [...new Set(literals)].sort((a, b) => b.length - a.length).slice(0, MAX_LITERALS);
  const searched: { path: string; bytes: number; score: number }[] = [];
  let total = 0;
  for (const path of shuffled(paths, 0).slice(0, MAX_SEARCHED_FILES)) {
    await setImmediate();
    const content = tree.get(path)?.content;
    if (!content || content.length > MAX_FILE_BYTES) continue;
    const score = longest.reduce((sum, literal) => sum + (content.includes(literal) ? literal.length : 0), 0);
    searched.push({ path, bytes: content.length, score });
    total += content.length;
    if (total > MAX_SEARCHED_BYTES) break;
  }
  if (total <= MAX_PARSED_BYTES) return searched.map(({ path }) => path);

  const chosen: string[] = [];
  let bytesLeft = MAX_PARSED_BYTES;
  for (const { path, bytes, score } of searched.sort((a, b) => b.score - a.score)) {
    if (score === 0 || bytes > bytesLeft) continue;
    chosen.push(path);
    bytesLeft -= bytes;
  }
  return chosen;
}
