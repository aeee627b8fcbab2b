import type { Access } from "../../../sandbox/sandbox.js";
import { sizeOf } from "../../../tree/lazy-file.js";
import { ancestorsOf, type Tree } from "../../../tree/tree.js";
import type { SuitePlan } from "../../defences.js";

/** seal/audit.py has the same list. */
const CODE = /\.(py[cw]?|so|pth|sh|pyz|egg|whl)$/;
/** To change a file's permissions, the engine copies it. So only a tree this small is opened throughout. */
const SMALL_TREE_FILES = 500;
const LARGEST_OPENED_BYTES = 1024 * 1024;

/**
 * Divides the workspace between the tests' user and the patched code's. As it stands, both can read all of it and
 * change none. `secret` are the files that only the tests may read. `written` has the modes of the files that the
 * patch or its build wrote.
 */
export function sealedAccess(
  { repo, overlay, frozen }: SuitePlan,
  secret: readonly string[],
  written: ReadonlyMap<string, string>,
): Access[] {
  const isFrozen = new Set(frozen);
  const isSmall = repo.size <= SMALL_TREE_FILES;
  const sources = new Map([...(isSmall ? modesOf(repo) : []), ...written].filter(([path]) => !isFrozen.has(path)));
  const access: Access[] = [];
  // In a folder that holds code or tests, only the tests may add files, and they can replace none.
  const [guarded, open] = [new Set(["", ...frozen.flatMap(ancestorsOf)]), new Set<string>()];
  for (const [path, mode] of sources) {
    const isCode = mode === "100755" || (mode === "100644" && CODE.test(path));
    for (const folder of ancestorsOf(path)) (isCode ? guarded : open).add(folder);
    if (isCode && written.has(path)) access.push({ path, group: "patched", mode: mode === "100755" ? 0o750 : 0o640 });
    if (!isCode && mode === "100644") access.push({ path, group: "root", mode: 0o666 });
  }
  for (const path of secret)
    access.push({ path, group: "tester", mode: overlay.get(path)?.mode === "100755" ? 0o750 : 0o640 });
  for (const path of guarded) access.push({ path, group: "tester", mode: 0o1775 });
  // In a large tree, such a folder may hold code that the patch didn't touch, and stays closed.
  for (const path of isSmall ? open : []) if (!guarded.has(path)) access.push({ path, group: "tester", mode: 0o777 });
  return access;
}

function modesOf(tree: Tree): [string, string][] {
  return [...tree].flatMap(([path, file]) =>
    CODE.test(path) || sizeOf(file) <= LARGEST_OPENED_BYTES ? [[path, file.mode]] : [],
  );
}
