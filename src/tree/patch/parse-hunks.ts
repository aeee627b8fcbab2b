import type { Lines } from "./lines.js";

/** Lines are Latin-1, with their endings. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  before: string[];
  after: string[];
  /** How many lines of context come before the first change, and after the last. */
  leading: number;
  trailing: number;
}

export const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?( @@| ?@)/;
export const EXPECTED_HEADER = "expected a header like @@ -1,3 +1,4 @@";
const TOO_SHORT = "a hunk has fewer lines than its @@ header says";
const MOST_TRIMMED = 3;

/** Reads the hunks of one file, if any come next. Each ends where the counts in its header say. */
export function parseHunks(lines: Lines): Hunk[] {
  const hunks: Hunk[] = [];
  while (lines.peek(lines.pastBlanks()).startsWith("@@ -")) {
    if (lines.pastBlanks() > 0) lines.overlook("white_space", "a blank line comes before a hunk");
    lines.next(lines.pastBlanks());
    hunks.push(parseHunk(lines));
  }
  // Git passes over whatever follows. In a patch that is damaged in other ways too, that is likely part of the fix.
  if (hunks.length > 0 && lines.leniency.level !== "git") {
    lines.next(lines.pastBlanks());
    if (lines.header.startsWith("@@")) lines.overlook("ignored_lines", EXPECTED_HEADER);
    else if (/^[-+ ]/.test(lines.header) && !lines.atNames && !/^--+ ?$/.test(lines.header)) {
      lines.overlook("ignored_lines", "a hunk has more lines than its @@ header says");
    }
  }
  return hunks;
}

function parseHunk(lines: Lines): Hunk {
  const [, oldStart, oldCount = 1, newStart, newCount = 1, close] = HUNK_HEADER.exec(lines.header) ?? [];
  if (!close) throw lines.fault(EXPECTED_HEADER);
  if (close !== " @@") lines.overlook("headers", EXPECTED_HEADER);
  lines.next();
  const hunk: Hunk = {
    oldStart: Number(oldStart),
    newStart: Number(newStart),
    before: [],
    after: [],
    leading: 0,
    trailing: 0,
  };
  for (let changed = false; ; ) {
    const [oldLeft, newLeft] = [Number(oldCount) - hunk.before.length, Number(newCount) - hunk.after.length];
    if (oldLeft < 0 || newLeft < 0) throw lines.fault("a hunk's lines don't add up to the counts in its @@ header");
    if (oldLeft === 0 && newLeft === 0) {
      if (!changed) lines.overlook("headers", "a hunk changes nothing");
      return hunk;
    }
    if (lines.ended) {
      if (oldLeft !== newLeft || oldLeft > MOST_TRIMMED) throw lines.fault(TOO_SHORT);
      // Editors trim blank lines from the end of a patch. If no context is left, changes may have been lost too.
      lines.overlook(hunk.trailing > 0 ? "white_space" : "fuzz", TOO_SHORT);
      return hunk;
    }
    const { mark, content } = parseLine(lines);
    if (mark !== "+") hunk.before.push(content);
    if (mark !== "-") hunk.after.push(content);
    changed ||= mark !== " ";
    if (!changed) hunk.leading++;
    hunk.trailing = mark === " " ? hunk.trailing + 1 : 0;
  }
}

function parseLine(lines: Lines): { mark: string; content: string } {
  // A line of context can lose its leading space, when it is blank or goes on with a tab.
  const unmarked = lines.header === "" || lines.current.startsWith("\t");
  if (unmarked && lines.current !== "") lines.overlook("white_space", TOO_SHORT);
  const line = unmarked ? ` ${lines.current}` : lines.current;
  const mark = line.charAt(0);
  if (!"-+ ".includes(mark)) throw lines.fault(TOO_SHORT);
  const unterminated = lines.peek(1).startsWith("\\");
  lines.next(unterminated ? 2 : 1);
  if (lines.ended && lines.endsMidLine && !unterminated) lines.overlook("white_space", "the last line has no end");
  return { mark, content: line.slice(1) + (unterminated ? "" : "\n") };
}
