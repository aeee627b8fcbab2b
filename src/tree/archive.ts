import { randomBytes } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { messageOf, TaskError } from "../errors.js";
import { LazyFile } from "./lazy-file.js";
import type { Tree, TreeFile } from "./tree.js";
import { LazyTree } from "./views.js";

// A tree in one file: all contents, then a JSON list of each file's path, mode and size, then that list's length.

type Entry = [path: string, mode: TreeFile["mode"], size: number];
const LENGTH_BYTES = 4;

/** A reader sees the whole archive or none. Only one part is in memory at a time. */
export async function writeArchive(path: string, parts: AsyncIterable<Tree>): Promise<void> {
  const temporary = `${path}.${randomBytes(4).toString("hex")}.tmp`;
  const output = await open(temporary, "w");
  try {
    const entries: Entry[] = [];
    for await (const part of parts) {
      for (const [name, { mode, content }] of part) entries.push([name, mode, content.length]);
      await output.appendFile(Buffer.concat([...part.values()].map(({ content }) => content)));
    }
    const list = Buffer.from(`${JSON.stringify(entries)}${" ".repeat(LENGTH_BYTES)}`);
    list.writeUInt32BE(list.length - LENGTH_BYTES, list.length - LENGTH_BYTES);
    await output.appendFile(list);
    await output.sync();
    await rename(temporary, path);
  } finally {
    await output.close();
    await rm(temporary, { force: true });
  }
}

export function readArchive(path: string): Tree {
  const end = statSync(path).size - LENGTH_BYTES;
  return new LazyTree(() => {
    const length = readRange(path, end, LENGTH_BYTES).readUInt32BE();
    const files = new Map<string, TreeFile>();
    let offset = 0;
    for (const [name, mode, size] of JSON.parse(readRange(path, end - length, length).toString()) as Entry[]) {
      files.set(name, new ArchivedFile(mode, size, path, offset));
      offset += size;
    }
    return files;
  });
}

class ArchivedFile extends LazyFile {
  readonly #archive: string;
  readonly #offset: number;

  constructor(mode: TreeFile["mode"], size: number, archive: string, offset: number) {
    super(mode, size);
    [this.#archive, this.#offset] = [archive, offset];
  }

  read(): Buffer {
    return readRange(this.#archive, this.#offset, this.size);
  }
}

function readRange(path: string, offset: number, length: number): Buffer {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(fd, bytes, 0, length, offset) < length) throw new Error("it is cut short; remove it");
    return bytes;
  } catch (error) {
    throw new TaskError(`the cached tree ${path} can't be read: ${messageOf(error)}`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
