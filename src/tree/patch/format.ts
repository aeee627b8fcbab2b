import { createHash } from "node:crypto";
import { structuredPatch } from "diff";
import { LIMITS, MB } from "../../limits.js";
import { type Changes, sameFile, type Tree, type TreeFile } from "../tree.js";
import { formatLiteral } from "./binary.js";
import { quoteName } from "./names.js";

const EMPTY = Buffer.alloc(0);
const NO_FILE = "0".repeat(40);
/** Bounds the search for the shortest diff, in lines times edits. Past it, the file is replaced whole. */
const DIFF_EFFORT = 20_000_000;

/** The changes to a tree as `git diff --binary` would write them, byte for byte recoverable. */
export function formatPatch(before: Tree, changes: Changes): Buffer {
  const files = sorted(changes).map(([path, file]) => formatFile(path, before.get(path), file ?? undefined, true));
  return Buffer.from(files.join(""), "latin1");
}

/** The same for reading: without binary or very large contents, and cut at the limit on output. */
export function describeChanges(before: Tree, changes: Changes): string {
  let text = "";
  for (const [path, file] of sorted(changes)) {
    text += formatFile(path, before.get(path), file ?? undefined, false);
    if (text.length > LIMITS.outputBytes) {
      text = `${text.slice(0, LIMITS.outputBytes)}\n[diff cut]\n`;
      break;
    }
  }
  return Buffer.from(text, "latin1").toString();
}

export function blobId(content: Buffer): string {
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

export function isBinary(content: Buffer): boolean {
  return content.subarray(0, 8000).includes(0);
}

export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

function sorted(changes: Changes): [string, TreeFile | null][] {
  return [...changes].sort(([a], [b]) => (a < b ? -1 : 1));
}

function gitHeader(path: string): string {
  return `diff --git ${quoteName(`a/${path}`)} ${quoteName(`b/${path}`)}\n`;
}

function formatFile(path: string, old: TreeFile | undefined, now: TreeFile | undefined, whole: boolean): string {
  if (sameFile(old, now)) return "";
  if (old && now && (old.mode === "120000") !== (now.mode === "120000")) {
    return formatFile(path, old, undefined, whole) + formatFile(path, undefined, now, whole);
  }
  let text = gitHeader(path);
  if (!old) text += `new file mode ${now?.mode}\n`;
  else if (!now) text += `deleted file mode ${old.mode}\n`;
  else if (old.mode !== now.mode) text += `old mode ${old.mode}\nnew mode ${now.mode}\n`;
  const [from, to] = [old?.content ?? EMPTY, now?.content ?? EMPTY];
  if (from.equals(to)) return text;

  const binary = isBinary(from) || isBinary(to);
  if (!whole && (binary || Math.max(from.length, to.length) > MB)) {
    return `${text}[${binary ? "binary" : "large"} file: ${from.length} bytes before, ${to.length} after]\n`;
  }
  // A file of very short lines takes far more memory as lines than as bytes.
  if (binary || countLines(from) + countLines(to) > 400_000) {
    const index = `index ${old ? blobId(from) : NO_FILE}..${now ? blobId(to) : NO_FILE}`;
    return `${text}${index}${old?.mode === now?.mode ? ` ${now?.mode}` : ""}\nGIT binary patch\n${formatLiteral(to)}`;
  }
  const name = (side: string) => quoteName(`${side}/${path}`) + (path.includes(" ") ? "\t" : "");
  text += `--- ${old ? name("a") : "/dev/null"}\n+++ ${now ? name("b") : "/dev/null"}\n`;
  return text + formatHunks(from, to);
}

function formatHunks(from: Buffer, to: Buffer): string {
  const [before, after] = [from.toString("latin1"), to.toString("latin1")];
  const [oldLines, newLines] = [countLines(from), countLines(to)];
  const maxEditLength = Math.min(2000, Math.floor(DIFF_EFFORT / (oldLines + newLines)));
  const patch = before && after && structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength });
  if (!patch) return hunkHeader(1, oldLines, 1, newLines) + markLines("-", before) + markLines("+", after);
  return patch.hunks
    .map(
      (hunk) => `${hunkHeader(hunk.oldStart, hunk.oldLines, hunk.newStart, hunk.newLines) + hunk.lines.join("\n")}\n`,
    )
    .join("");
}

function hunkHeader(oldStart: number, oldLines: number, newStart: number, newLines: number): string {
  const range = (start: number, count: number) => (count === 1 ? `${start}` : `${count ? start : start - 1},${count}`);
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n`;
}

function markLines(mark: string, text: string): string {
  if (!text) return "";
  const marked = mark + text.replaceAll("\n", `\n${mark}`);
  return text.endsWith("\n") ? marked.slice(0, -1) : `${marked}\n\\ No newline at end of file\n`;
}

function countLines(content: Buffer): number {
  let count = content.length > 0 && content.at(-1) !== 0x0a ? 1 : 0;
  for (let at = 0; at < content.length; at++) if (content[at] === 0x0a) count++;
  return count;
}
