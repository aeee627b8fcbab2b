import { isUtf8 } from "node:buffer";
import type { TreeFile } from "../../../tree/tree.js";
import { MAX_FILE_BYTES } from "../../language.js";
import { blank, decodeText } from "../../text.js";
import { type Node, nodesOfType } from "../syntax/node.js";
import { parsePython } from "../syntax/parse.js";
import { COMMENT_OR_STRING } from "../syntax/text.js";

/** Offsets in the decoded text. `end` is not included. */
export interface Range {
  start: number;
  end: number;
}

export interface Edit extends Range {
  text: string;
}

/** A parsed file with what its syntax tree leaves out: comments, parentheses, line endings and encoding. */
export class Source {
  readonly text: string;
  /** The text with spaces in place of its comments. */
  readonly code: string;
  private readonly lineStarts: number[];

  /** Undefined for a link, and for a file that is too large or has a syntax error. */
  static async read(file: TreeFile): Promise<Source | undefined> {
    const root = file.content.length > MAX_FILE_BYTES ? undefined : await parsePython(file);
    return root?.type === "module" && nodesOfType(root, "ERROR").length === 0 ? new Source(file, root) : undefined;
  }

  private constructor(
    private readonly file: TreeFile,
    readonly root: Node,
  ) {
    this.text = decodeText(file.content);
    this.code = this.text.replace(COMMENT_OR_STRING, (found) => (found.startsWith("#") ? blank(found) : found));
    this.lineStarts = [0, ...[...this.text.matchAll(/\n(?!$)/g)].map(({ index }) => index + 1)];
  }

  get lineCount(): number {
    return this.lineStarts.length;
  }

  /** Lines count from 1. */
  lineAt(offset: number): number {
    let [low, high] = [1, this.lineCount];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  startOf(line: number): number {
    return line < 1 ? 0 : (this.lineStarts[line - 1] ?? this.text.length);
  }

  /** With its line break. Empty for a line outside the file. */
  line(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1));
  }

  indentOf(line: number): string {
    return /^[ \t]*/.exec(this.line(line))?.[0] ?? "";
  }

  isBlank(line: number): boolean {
    return line >= 1 && line <= this.lineCount && this.line(line).trim() === "";
  }

  /** Whether the line holds a comment and nothing else. */
  isComment(line: number): boolean {
    return /^\s*#/.test(this.line(line)) && this.code.slice(this.startOf(line), this.startOf(line + 1)).trim() === "";
  }

  hasComment({ start, end }: Range): boolean {
    return this.text.slice(start, end) !== this.code.slice(start, end);
  }

  slice({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  /** The node's range, with any parentheses that only group it. */
  outer(node: Node): Range {
    let { start, end } = rangeOf(node);
    const { parent } = node;
    if (!parent) return { start, end };
    const own = parent.type === "argument_list" ? 1 : 0;
    for (;;) {
      let [before, after] = [start - 1, end];
      while (/\s/.test(this.code[before] ?? "")) before--;
      while (/\s/.test(this.code[after] ?? "")) after++;
      if (this.code[before] !== "(" || this.code[after] !== ")" || before < parent.start + own) return { start, end };
      [start, end] = [before, after + 1];
    }
  }

  /** The file after edits that don't overlap. Every byte outside them stays as it is. */
  edited(edits: readonly Edit[]): TreeFile {
    const encoding = isUtf8(this.file.content) ? "utf8" : "latin1";
    const raw = this.file.content.toString(encoding);
    const breaks = [...raw.matchAll(/\r\n?|\n/g)];
    const rawOffset = (offset: number): number => {
      if (offset >= this.text.length) return raw.length;
      const line = this.lineAt(offset);
      const previous = breaks[line - 2];
      const lineStart = previous ? previous.index + previous[0].length : Number(raw.startsWith("\uFEFF"));
      return lineStart + offset - this.startOf(line);
    };
    let [result, at] = ["", 0];
    for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      const lineBreak = (breaks[this.lineAt(start) - 1] ?? breaks[0])?.[0] ?? "\n";
      result += raw.slice(at, rawOffset(start)) + text.replaceAll("\n", lineBreak);
      at = rawOffset(end);
    }
    return { mode: this.file.mode, content: Buffer.from(result + raw.slice(at), encoding) };
  }
}

export function rangeOf(node: Node): Range {
  return { start: node.start, end: node.start + node.text.length };
}

export function replace(node: Node, text: string): Edit {
  return { ...rangeOf(node), text };
}

export function contains(outer: Node, inner: Node): boolean {
  return outer.start <= inner.start && inner.start < rangeOf(outer).end;
}
