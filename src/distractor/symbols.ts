import { languageOf } from "../language/index.js";
import type { VisibleTask } from "../task/task.js";
import type { TreeFile } from "../tree/tree.js";

/** What generic and model-written advice may draw on. It leaves out the issue, which the agent may not have seen. */
export type Material = Pick<VisibleTask, "spec" | "repo" | "tests" | "editable">;

/** A function, method or class of the source, as a place to send an agent to. */
export interface SourceSymbol {
  file: string;
  /** Dotted, such as Splitter.allocate. */
  symbol: string;
  name: string;
  isClass: boolean;
  /** Its first line, with strings and comments blanked. */
  header: string;
  /** The lines of code below its first, closing braces aside, with strings and comments blanked, by their index in the file. */
  code: Map<number, string>;
}

/** A file's definitions in the order of their lines. Those local to a function are left out. */
export async function symbolsIn(path: string, file: TreeFile): Promise<SourceSymbol[]> {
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
      header: lines[headerLine - 1]?.[1] ?? "",
      code: new Map(lines.slice(headerLine, endLine).filter(([, line]) => !/^\s*(\}[);,]*)?\s*$/.test(line))),
    }));
}
