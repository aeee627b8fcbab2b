import type { Tree, TreeFile } from "../../src/tree/tree.js";

/** A tree that adds a file's path to `read` whenever its content is asked for. */
export function countedTree(files: Record<string, string>): { tree: Tree; read: Set<string> } {
  const read = new Set<string>();
  const fileOf = (path: string, text: string): TreeFile => ({
    mode: "100644",
    get content() {
      read.add(path);
      return Buffer.from(text);
    },
  });
  return { tree: new Map(Object.entries(files).map(([path, text]) => [path, fileOf(path, text)])), read };
}

/** `count` files, each made from its number. */
export function manyFiles(count: number, file: (index: number) => [path: string, text: string]) {
  return Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)));
}

/** How many turns the event loop takes while `work` runs. */
export async function turnsDuring(work: () => unknown): Promise<number> {
  let turns = 0;
  const count = () => {
    turns++;
    next = setImmediate(count);
  };
  let next = setImmediate(count);
  try {
    await work();
  } finally {
    clearImmediate(next);
  }
  return turns;
}
