import { LRUCache } from "lru-cache";
import { MB } from "../limits.js";
import type { TreeFile } from "./tree.js";

const contents = new LRUCache<LazyFile, Buffer>({ maxSize: 8 * MB, sizeCalculation: ({ length }) => length + 200 });

const CONTENT: PropertyDescriptor = {
  enumerable: true,
  get(this: LazyFile): Buffer {
    const content = contents.get(this) ?? this.read();
    contents.set(this, content);
    return content;
  },
};

/** A file whose content is read when it is asked for. Only the most recently read contents stay in memory. */
export abstract class LazyFile implements TreeFile {
  declare readonly content: Buffer;

  constructor(
    readonly mode: TreeFile["mode"],
    readonly size: number,
  ) {
    // A property of the file's own, so that `{ ...file }` has the content too.
    Object.defineProperty(this, "content", CONTENT);
  }

  abstract read(): Buffer;

  /** Its content in parts, where it can be read so. */
  *chunks(): Generator<Buffer> {
    yield this.content;
  }
}

/** The size of a file's content, without reading it. */
export function sizeOf(file: TreeFile): number {
  return file instanceof LazyFile ? file.size : file.content.length;
}

/** A file's content for one pass, in which a large file on disk is never in memory whole. */
export function contentOf(file: TreeFile): { size: number; chunks: Iterable<Buffer> } {
  if (file instanceof LazyFile) return { size: file.size, chunks: file.chunks() };
  const { content } = file;
  return { size: content.length, chunks: [content] };
}
