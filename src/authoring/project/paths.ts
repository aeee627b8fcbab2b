import { posix } from "node:path";
import { decodeText } from "../../language/text.js";
import type { Tree } from "../../tree/tree.js";

/** Matches a path in a top-level folder of docs, examples, benchmarks or the project's own tooling. */
export const ASIDE =
  /^(\.[^/]*|docs?|documentation|examples?|samples?|demos?|bench(marks?)?|perf(ormance)?|man|ci|debian|requirements)\//i;
/** These three match the name of a file or folder, and not a whole path. */
export const NOTICE =
  /^(readme|change[-_]?(s|log)|history|news|release[-_]?notes|whats[-_]?new|authors|contribut(ing|ors)|todo)([-_.].*)?$/i;
export const NOTICE_FOLDER = /^(change(s|logs?)(\.d)?|news(fragments|\.d)?|release[-_]?notes|docs?)$/i;
export const PROSE = /\.(md|markdown|rst|adoc)$/i;

/** Whether a file is a readme, a changelog or the like. A module that is called `history` is not. */
export function isNotice(path: string): boolean {
  const name = posix.basename(path);
  return NOTICE.test(name) && /^[^.]*(\.(txt|md|markdown|rst|adoc|html))?$/i.test(name);
}

/** A file's text. Empty for a link, or a file that isn't there. */
export function textOf(tree: Tree, path: string): string {
  const file = tree.get(path);
  return file && file.mode !== "120000" ? decodeText(file.content) : "";
}

/** "" for the root. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A tree's files, moved into a folder. */
export function placedIn(folder: string, tree: Tree): Tree {
  return new Map([...tree].map(([path, file]) => [posix.join(folder, path), file]));
}
