import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { setImmediate } from "node:timers/promises";
import type { Parser } from "web-tree-sitter";
import { MB } from "../../../limits.js";
import type { TreeFile } from "../../../tree/tree.js";
import { cacheByContent } from "../../cache.js";
import { decodeText } from "../../text.js";
import { convert } from "./convert.js";
import { allNodes, type Node } from "./node.js";

const MAX_NODES = 250_000;
const MAX_INDENTATIONS = 300;
const CHUNK = 1024;
/** The heap that one node takes, with its share of the indexes that the detectors attach to a tree. */
const NODE_BYTES = 400;

let loading: Promise<() => Parser> | undefined;

/**
 * The file's syntax tree, or undefined for a link or a file past a limit. Syntax errors become ERROR nodes.
 * Files with the same content may get the same tree, so a caller must not change it.
 */
export const parsePython = cacheByContent<Node>(
  { maxBytes: 24 * MB, bytesOf: (root) => allNodes(root).length * NODE_BYTES },
  parseUncached,
);

/** For a caller that caches something smaller than the tree, and has checked the file's kind and size. */
export async function parseUncached({ content }: TreeFile): Promise<Node | undefined> {
  loading ??= loadGrammar();
  const newParser = await loading;
  // Parsing blocks the event loop, so other work gets a turn before each file.
  await setImmediate();
  const source = decodeText(content);
  if (mayNestTooDeeply(source)) return undefined;
  const parser = newParser();
  try {
    return await parse(parser, source);
  } catch {
    // A fault in the grammar's WebAssembly leaves this file unparsed, and must not fail the grading.
    return undefined;
  } finally {
    parser.delete();
  }
}

export function isPython(path: string): boolean {
  return path.endsWith(".py");
}

/**
 * At about 500 levels of indentation the grammar's scanner corrupts the memory that all parsers share, and later files
 * fail too. Each level needs its own run of white space, so counting the distinct runs bounds the depth.
 */
function mayNestTooDeeply(source: string): boolean {
  return new Set(source.match(/(?:[ \t\f]|\\\n)+/g)).size > MAX_INDENTATIONS;
}

async function loadGrammar(): Promise<() => Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  const grammar = createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm");
  await Parser.init();
  const python = await Language.load(await readFile(grammar));
  return () => new Parser().setLanguage(python);
}

async function parse(parser: Parser, source: string): Promise<Node | undefined> {
  // The scanner rereads runs of comments, which takes quadratic time. A limit on its reads stops that at the same point
  // on every machine, which the deadline alone would not.
  let reads = 2000 + source.length / 100;
  const read = (index: number): string => (--reads < 0 ? "" : source.slice(index, index + CHUNK));
  const deadline = performance.now() + 2000 + source.length / 100;
  const tree = parser.parse(read, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) return undefined;
  const cursor = tree.walk();
  try {
    return reads < 0 || tree.rootNode.descendantCount > MAX_NODES ? undefined : await convert(cursor, source);
  } finally {
    cursor.delete();
    tree.delete();
  }
}
