import { createHash } from "node:crypto";
import { closeSync, fstatSync, lstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { InputError, TaskError } from "../errors.js";
import { fileError } from "../files.js";
import { formatBytes, KB, LIMITS, MB } from "../limits.js";
import { toBytes, toText } from "../text.js";
import { LazyFile } from "./lazy-file.js";
import { IGNORED_NAMES, type Tree, type TreeFile } from "./tree.js";
import { LazyTree } from "./views.js";

const DESKTOP_LITTER = [".DS_Store", "Thumbs.db"];
/** A folder up to this size is read at once, and may be changed or removed afterwards. */
const SMALL_BYTES = 256 * KB;
const CHUNK_BYTES = MB;

export interface PathFilter {
  keepsFile(path: string): boolean;
  /** False if it keeps no file below the folder. */
  entersFolder(path: string): boolean;
}

/** Reads a folder without following any link in it. A large one is read as it is used, and must stay as it is. */
export function readTree(root: string): Tree {
  const absolute = resolve(root);
  const first = listFolder(root, absolute);
  return first.bytes <= SMALL_BYTES ? readAll(first.files) : lazyFolder(absolute, first.fingerprint, [first.files]);
}

/** `readTree` for the files that a filter keeps, with no limit on their size or number. */
export function readSelected(root: string, filter: PathFilter): Tree {
  const { files, bytes } = listFolder(root, resolve(root), filter);
  return bytes <= SMALL_BYTES ? readAll(files) : files;
}

function readAll(files: Map<string, DiskFile>): Tree {
  return new Map([...files].map(([path, file]) => [path, { mode: file.mode, content: file.read() }]));
}

/** The files of a tree that `rename` gives a path for, as a tree of their own. It is lazy if the first one is. */
export function selectFiles(tree: Tree, rename: (path: string) => string | undefined): Tree {
  const select = (): Tree => {
    const selected = new Map<string, TreeFile>();
    for (const [path, file] of tree) {
      const name = rename(path);
      if (name !== undefined) selected.set(name, file);
    }
    return selected;
  };
  return tree instanceof LazyTree ? new LazyTree(select) : select();
}

/** The files below a folder of a tree. */
export function subtree(tree: Tree, folder: string): Tree {
  return selectFiles(tree, (path) => (path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined));
}

/** `unused` holds the first listing until it is taken, so that the tree doesn't keep it alive. */
function lazyFolder(root: string, fingerprint: string, unused: Tree[]): Tree {
  const tree = new LazyTree(() => {
    const first = unused.pop();
    if (first) return first;
    const again = whileInUse(root, () => listFolder(root, root));
    if (again.fingerprint !== fingerprint) throw changed(root);
    return again.files;
  });
  void tree.listing;
  return tree;
}

/** `shown` is the folder as the user named it. */
function listFolder(
  shown: string,
  root: string,
  filter?: PathFilter,
): { files: Map<string, DiskFile>; bytes: number; fingerprint: string } {
  const files = new Map<string, DiskFile>();
  const fingerprint = createHash("sha256");
  let bytes = 0;
  const refuse = (cause: string) => new InputError(`${shown}: ${cause}`);

  const visit = (path: string, depth: number): void => {
    const full = toBytes(`${shown}/${path}`);
    const info = lstatSync(full);
    if (info.isDirectory()) {
      if (path && filter?.entersFolder(path) === false) return;
      if (depth > LIMITS.depth) throw refuse(`nests folders deeper than the limit of ${LIMITS.depth}`);
      for (const name of readdirSync(full, "buffer").map(toText).sort()) {
        if (!IGNORED_NAMES.includes(name) && !DESKTOP_LITTER.includes(name))
          visit(path ? `${path}/${name}` : name, depth + 1);
      }
      return;
    }
    if (filter?.keepsFile(path) === false) return;
    bytes += info.size;
    if (!filter) {
      if (bytes > LIMITS.treeBytes) throw refuse(`holds more than the limit of ${formatBytes(LIMITS.treeBytes)}`);
      if (files.size >= LIMITS.treeFiles) throw refuse(`holds more than the limit of ${LIMITS.treeFiles} files`);
    }
    if (!info.isSymbolicLink() && !info.isFile()) throw refuse(`${path} is neither a file, a folder nor a link`);
    const mode = info.isSymbolicLink() ? "120000" : info.mode & 0o100 ? "100755" : "100644";
    files.set(path, new DiskFile(mode, info.size, root, path, info.mtimeMs));
    fingerprint.update(`${path}\0${mode} ${info.size} ${info.mtimeMs}\0`);
  };

  try {
    visit("", 0);
  } catch (error) {
    throw fileError(String((error as NodeJS.ErrnoException).path ?? shown), error);
  }
  return { files, bytes, fingerprint: fingerprint.digest("hex") };
}

class DiskFile extends LazyFile {
  readonly #root: string;
  readonly #path: string;
  readonly #modifiedMs: number;
  #wasRead = false;

  constructor(mode: TreeFile["mode"], size: number, root: string, path: string, modifiedMs: number) {
    super(mode, size);
    [this.#root, this.#path, this.#modifiedMs] = [root, path, modifiedMs];
  }

  read(): Buffer {
    const name = `${this.#root}/${this.#path}`;
    try {
      const full = toBytes(name);
      const content = this.mode === "120000" ? readlinkSync(full, "buffer") : readFileSync(full);
      if (content.length !== this.size || lstatSync(full).mtimeMs !== this.#modifiedMs) throw changed(name);
      this.#wasRead = true;
      return content;
    } catch (error) {
      throw this.#explain(name, error);
    }
  }

  override *chunks(): Generator<Buffer> {
    if (this.size <= CHUNK_BYTES) return yield* super.chunks();
    const name = `${this.#root}/${this.#path}`;
    let descriptor: number | undefined;
    try {
      descriptor = openSync(toBytes(name), "r");
      for (let left = this.size; left > 0; ) {
        const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_BYTES));
        const length = readSync(descriptor, chunk);
        const { size, mtimeMs } = fstatSync(descriptor);
        if (length === 0 || size !== this.size || mtimeMs !== this.#modifiedMs) throw changed(name);
        left -= length;
        yield chunk.subarray(0, length);
      }
      this.#wasRead = true;
    } catch (error) {
      throw this.#explain(name, error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  /** A file that can't be read at all is bad input. One that could be read before has been changed since. */
  #explain(name: string, error: unknown): Error {
    return this.#wasRead || error instanceof TaskError ? changed(name) : fileError(name, error);
  }
}

function whileInUse<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch {
    throw changed(path);
  }
}

function changed(path: string): TaskError {
  return new TaskError(`${path}: was changed or removed while it was in use`);
}
