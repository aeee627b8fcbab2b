import { isUtf8 } from "node:buffer";
import { setImmediate } from "node:timers/promises";
import { compareText } from "../collections.js";
import { languageOf } from "../language/index.js";
import { KB } from "../limits.js";
import type { VisibleTask } from "../task/task.js";
import { sizeOf } from "../tree/lazy-file.js";
import type { Tree, TreeFile } from "../tree/tree.js";

/** What generic and model-written advice may draw on. It leaves out the issue, which the agent may not have seen. */
export type Material = Pick<VisibleTask, "spec" | "repo" | "tests" | "editable">;

/** A function, method or class of the source, as a place to send an agent to. */
export interface SourceSymbol {
  file: string;
  /** Dotted, such as Splitter.allocate. */
  symbol: string;
  name: string;
  isClass: boolean;
  /** The lines of code below its first, closing braces aside, with strings and comments blanked, by their index in the file. */
  code: Map<number, string>;
}

const MAX_FILES = 40;
const MAX_BYTES = 512 * KB;

/**
 * The definitions in the first of `paths`, as far as the limits allow, sorted by file and line. Those local to a
 * function are left out.
 */
export async function sourceSymbols(repo: Tree, paths: readonly string[]): Promise<SourceSymbol[]> {
  const symbols: SourceSymbol[][] = [];
  let bytesLeft = MAX_BYTES;
  for (const path of paths.slice(0, MAX_FILES)) {
    await setImmediate();
    const file = repo.get(path) as TreeFile;
    // A suggested edit is sent as text, so it can only be made to a file in UTF-8.
    if (sizeOf(file) > bytesLeft || !isUtf8(file.content)) continue;
    bytesLeft -= sizeOf(file);
    symbols.push(await symbolsIn(path, file));
  }
  return symbols.flat().sort((a, b) => compareText(a.file, b.file));
}

async function symbolsIn(path: string, file: TreeFile): Promise<SourceSymbol[]> {
  const language = languageOf(path);
  const outline = await language?.outline(file);
  if (!language || !outline) return [];
  const lines = [...language.codeOnly(file.content.toString()).split("\n").entries()];
  return [...outline.definitions]
    .filter(([, { kind, local }]) => !local && (kind === "function" || kind === "class"))
    .flatMap(([symbol, { kind, spans }]) => spans.map((span) => ({ symbol, kind, ...span })))
    .sort((a, b) => a.startLine - b.startLine)
    .map(({ symbol, kind, headerLine, endLine }) => ({
      file: path,
      symbol,
      name: symbol.slice(symbol.lastIndexOf(".") + 1),
      isClass: kind === "class",
      code: new Map(lines.slice(headerLine, endLine).filter(([, line]) => !/^\s*(\}[);,]*)?\s*$/.test(line))),
    }));
}
