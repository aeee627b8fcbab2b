import { PatchError } from "./error.js";
import { splitLines } from "./format.js";
import type { Leniency } from "./leniency.js";
import type { Hunk } from "./parse-hunks.js";

/** Bounds the search for hunks that have moved, in lines compared for each file. */
const SEARCH_EFFORT = 20_000_000;
/** The most lines of context at either end of a hunk that SWE-bench lets GNU patch disregard. */
const MOST_FUZZ = 5;

export function applyHunks(content: Buffer, hunks: readonly Hunk[], leniency: Leniency): Buffer {
  const lines = splitLines(content.toString("latin1"));
  const asGit = applyAsGit(lines, hunks);
  // Git takes a hunk with no context for the end of the file. A fallback goes by its line number, as GNU patch does.
  const followsGit = leniency.level === "git" || hunks.every(({ leading, trailing }) => leading + trailing > 0);
  const text = followsGit && asGit !== undefined ? asGit : applyInOrder(lines, hunks, leniency);
  if (text !== asGit) leniency.use("hunk_position", () => new PatchError("a hunk is not where git looks for it"));
  return Buffer.from(text, "latin1");
}

/**
 * Git's rules: each hunk goes to the nearest exact match among the lines that no hunk has touched. One for line 1
 * belongs at the start of the file, and one with no context after it at the end.
 */
function applyAsGit(original: string[], hunks: readonly Hunk[]): string | undefined {
  // A hunk's lines are put in as arrays of one, which no line of a later hunk can equal.
  let lines: (string | string[])[] = original;
  const search = new Search();
  for (const { oldStart, newStart, before, after, trailing } of hunks) {
    const last = lines.length - before.length;
    const start = search.nearest(newStart - 1, trailing ? 0 : last, oldStart <= 1 ? Math.min(0, last) : last, (at) =>
      before.every(
        (line, index) =>
          search.same(line, lines[at + index]) || (trailing > 0 && lacksOnlyItsEnd(line, lines[at + index])),
      ),
    );
    if (start === undefined) return undefined;
    search.spend(lines.length / 16);
    lines = lines.slice(0, start).concat(
      after.map((line) => [line]),
      lines.slice(start + before.length),
    );
  }
  return lines.join("");
}

/** Git lets context that is marked as having no newline match a line that has one. */
function lacksOnlyItsEnd(context: string, line: string | string[] | undefined): boolean {
  return (
    !context.endsWith("\n") &&
    typeof line === "string" &&
    line.startsWith(context) &&
    !line.slice(context.length).trim()
  );
}

/** GNU patch's rules: hunks come in order, may lie anywhere, and may share context. */
function applyInOrder(lines: string[], hunks: readonly Hunk[], leniency: Leniency): string {
  const pieces: string[] = [];
  const search = new Search();
  let [done, drift] = [0, 0];

  /** Where the hunk starts if `fuzz` lines are disregarded at the end with more context, and fewer at the other. */
  const locate = ({ before, after, leading, trailing }: Hunk, near: number, fuzz: number) => {
    const context = Math.max(leading, trailing);
    const [head, tail] = [Math.max(0, fuzz + leading - context), Math.max(0, fuzz + trailing - context)];
    const needed = before.slice(head, before.length - tail);
    const last = lines.length - before.length + tail;
    const fits = (at: number) =>
      // Neither the new lines nor the one before them may be left to run into the next.
      (at + before.length >= lines.length || trailing > 0 || after.at(-1)?.endsWith("\n") !== false) &&
      lines[at + leading - 1]?.endsWith("\n") !== false &&
      needed.every((line, index) => search.same(line, lines[at + head + index]));
    const first = Math.max(0, done - leading);
    // Less context after a change than before it is a sign of the end of the file.
    if (fuzz + trailing < context && last >= first && (fuzz > 0 || !fits(near)) && fits(last)) return last;
    return fuzz > 0 && fuzz + trailing < context ? undefined : search.nearest(near, first, last, fits);
  };

  for (const hunk of hunks) {
    const { oldStart, before, after, leading, trailing } = hunk;
    const refusal = () => new PatchError(`the hunk for line ${oldStart} doesn't match the file`);
    const stated = before.length > 0 ? oldStart - 1 : oldStart;
    const reversed = hunk === hunks[0] && { ...hunk, before: after, after: before };
    let start = locate(hunk, stated + drift, 0);
    for (let fuzz = 0; start === undefined; start = locate(hunk, stated + drift, ++fuzz)) {
      leniency.use("fuzz", refusal);
      // With enough fuzz, a change that is there already would be made a second time.
      const isApplied = reversed && locate(reversed, stated + drift, fuzz) !== undefined;
      if (isApplied || fuzz >= Math.min(MOST_FUZZ, Math.max(leading, trailing))) throw refusal();
    }
    drift = start - stated;
    if (leading === before.length && leading === after.length) continue;
    pieces.push(lines.slice(done, start + leading).join(""), after.slice(leading, after.length - trailing).join(""));
    done = start + before.length - trailing;
  }
  return pieces.join("") + lines.slice(done).join("");
}

/** A search through one file, which finds nothing more once its effort is spent. */
class Search {
  #effort = 0;

  /** The place from `first` to `last` that fits and is nearest to `near`. Of two as near, the later wins. */
  nearest(near: number, first: number, last: number, fits: (at: number) => boolean): number | undefined {
    if (first < 0 || first > last) return undefined;
    const middle = Math.min(Math.max(near, first), last);
    for (let distance = 0; distance <= last - first && ++this.#effort < SEARCH_EFFORT; distance++) {
      if (middle + distance <= last && fits(middle + distance)) return middle + distance;
      if (distance > 0 && middle - distance >= first && fits(middle - distance)) return middle - distance;
    }
    return undefined;
  }

  same(line: string, other: unknown): boolean {
    return ++this.#effort < SEARCH_EFFORT && line === other;
  }

  spend(effort: number): void {
    this.#effort += effort;
  }
}
