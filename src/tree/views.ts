import { LRUCache } from "lru-cache";
import type { Changes, Tree, TreeFile } from "./tree.js";

/** A tree that holds no map of its own. It is a `Map` all the same, for programs that take it for one. */
abstract class TreeView extends Map<string, TreeFile> {
  abstract override entries(): MapIterator<[string, TreeFile]>;

  override [Symbol.iterator](): MapIterator<[string, TreeFile]> {
    return this.entries();
  }

  override *keys(): MapIterator<string> {
    for (const [path] of this.entries()) yield path;
  }

  override *values(): MapIterator<TreeFile> {
    for (const [, file] of this.entries()) yield file;
  }

  override has(path: string): boolean {
    return this.get(path) !== undefined;
  }

  override forEach(visit: (file: TreeFile, path: string, tree: Map<string, TreeFile>) => void, self?: unknown): void {
    for (const [path, file] of this.entries()) visit.call(self, file, path, this);
  }
}

/** About 50 MB, and enough for every place of a run to have a large tree of its own. */
const MOST_LISTED_FILES = 250_000;
const listings = new LRUCache<LazyTree, Tree>({
  maxSize: MOST_LISTED_FILES,
  sizeCalculation: (listing) => listing.size + 1,
});

/** A tree whose list of files is made when it is needed, and forgotten when other trees need the memory. */
export class LazyTree extends TreeView {
  readonly #list: () => Tree;

  constructor(list: () => Tree) {
    super();
    this.#list = list;
  }

  get listing(): Tree {
    let listing = listings.get(this);
    if (!listing) {
      listing = this.#list();
      listings.set(this, listing);
    }
    return listing;
  }

  override get size(): number {
    return this.listing.size;
  }

  override get(path: string): TreeFile | undefined {
    return this.listing.get(path);
  }

  override keys(): MapIterator<string> {
    return this.listing.keys();
  }

  override entries(): MapIterator<[string, TreeFile]> {
    return this.listing.entries();
  }
}

/** A tree with changes laid over it, which costs what the changes do. */
export class ChangedTree extends TreeView {
  constructor(
    readonly base: Tree,
    readonly changes: Changes,
  ) {
    super();
  }

  override get size(): number {
    let size = this.base.size;
    for (const [path, file] of this.changes) size += Number(file !== null) - Number(this.base.has(path));
    return size;
  }

  override get(path: string): TreeFile | undefined {
    const changed = this.changes.get(path);
    return changed === undefined ? this.base.get(path) : (changed ?? undefined);
  }

  override *entries(): MapIterator<[string, TreeFile]> {
    for (const entry of this.base) {
      const changed = this.changes.get(entry[0]);
      if (changed !== null) yield changed ? [entry[0], changed] : entry;
    }
    for (const [path, file] of this.changes) if (file && !this.base.has(path)) yield [path, file];
  }
}
