import { z } from "zod";
import { toBytes, toText } from "../../text.js";
import { splitLines } from "../../tree/patch/format.js";
import type { Changes, Tree, TreeFile } from "../../tree/tree.js";
import type { Site } from "../project/reach.js";

/** In a function, the lines from `start` up to `end` are replaced. They count from 0, and `lines` have no endings. */
export const editSchema = z.object({
  file: z.string(),
  symbol: z.string(),
  start: z.int(),
  end: z.int(),
  lines: z.array(z.string()),
});
export type Edit = z.output<typeof editSchema>;

/** The rest of the file keeps its bytes, and the new lines end as its own do. */
export function applyEdit(tree: Tree, { file, start, end, lines }: Edit): Changes {
  const { mode, content } = tree.get(file) as TreeFile;
  const old = splitLines(toText(content));
  const ending = old[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  const before = old.slice(0, start).map((line) => (line.endsWith("\n") ? line : line + ending));
  const text = [...before, ...lines.map((line) => line + ending), ...old.slice(end)].join("");
  return new Map([[file, { mode, content: toBytes(text) }]]);
}

export function editBetween({ file, symbol }: Site, before: TreeFile, after: TreeFile): Edit {
  const [old, now] = [toText(before.content).split(/\r?\n/), toText(after.content).split(/\r?\n/)];
  const shared = Math.min(old.length, now.length);
  let [start, kept] = [0, 0];
  while (start < shared && old[start] === now[start]) start++;
  while (start + kept < shared && old.at(-1 - kept) === now.at(-1 - kept)) kept++;
  return { file, symbol, start, end: old.length - kept, lines: now.slice(start, now.length - kept) };
}
