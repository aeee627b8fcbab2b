import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Node, Parser } from "web-tree-sitter";

let loading: Promise<Parser> | undefined;

/** Hands a script's syntax tree to `read`, which must keep no node of it. */
export async function readScript<T>(script: string, read: (root: Node) => T): Promise<T> {
  loading ??= loadParser();
  const tree = (await loading).parse(script) as NonNullable<ReturnType<Parser["parse"]>>;
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** The words of a simple command as they are written, from its name on. */
export function wordsOf(command: Node): Node[] {
  return [...command.childrenForFieldName("name"), ...command.childrenForFieldName("argument")];
}

async function loadParser(): Promise<Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  const grammar = createRequire(import.meta.url).resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm");
  await Parser.init();
  return new Parser().setLanguage(await Language.load(await readFile(grammar)));
}
