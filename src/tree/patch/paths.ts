import { isFolder } from "../folders.js";
import type { Tree } from "../tree.js";
import type { FileDiff } from "./parse.js";

/** A diff with its place in the tree. A path is missing where the diff has no usable name for that side. */
export interface PlacedDiff extends FileDiff {
  from: string | undefined;
  to: string | undefined;
}

/** The prefixes that git writes, with and without diff.mnemonicPrefix. */
const USUAL_PREFIX = /^[abciow.]$/;

/** The paths that `git apply` takes: each name less its first folder, whatever that folder is. */
export function pathsAsGit(diffs: readonly FileDiff[]): PlacedDiff[] {
  let hasPrefixes = true;
  return diffs.map((diff) => {
    if (isMove(diff)) return place(diff, (name) => name);
    // One plain name with no folder makes git keep the names whole for the rest of the patch.
    if (diff.format === "unified" && diff.newName?.includes("/") === false) hasPrefixes = false;
    const placed = place(diff, hasPrefixes ? withoutFirstFolder : (name) => name);
    if (diff.format === "git") return placed;
    // Of "x" and "x.new", git takes the shorter.
    const { from, to } = placed;
    const path = from && (!to || to.startsWith(from)) ? from : to;
    return { ...placed, from: path, to: path };
  });
}

/** The paths as their author meant them: a first folder is taken off only where it looks like a prefix. */
export function pathsAsWritten(diffs: readonly FileDiff[], tree: Tree): PlacedDiff[] {
  const startsInTree = (name: string) =>
    name.includes("/") ? isFolder(tree, firstFolder(name) ?? "") : hasTopFile(tree);
  const prefixes = new Set(diffs.filter(comparesTwoFolders).flatMap((diff) => namesOf(diff).map(firstFolder)));
  const isPrefixed = (diff: FileDiff) =>
    namesOf(diff)
      .map(firstFolder)
      .every((folder) => folder === "" || prefixes.has(folder) || USUAL_PREFIX.test(folder ?? "")) &&
    !(diff.oldName === diff.newName && startsInTree(diff.newName ?? ""));
  // A lone name under an unknown folder says nothing either way, so it goes with the rest of the patch.
  const isTelling = (diff: FileDiff) =>
    namesOf(diff).length > 1 || namesOf(diff).some((name) => !name.includes("/") || startsInTree(name));
  const lacksPrefixes = diffs.some((diff) => !isMove(diff) && !isPrefixed(diff) && isTelling(diff));

  return diffs.map((diff) => {
    const whole = isMove(diff) || (lacksPrefixes && !isPrefixed(diff));
    const placed = place(diff, (name) => (whole ? name : (withoutFirstFolder(name) ?? name)));
    if (diff.action !== "edit") return placed;
    // As GNU patch does, take the name that exists: the other may be a backup's, or have a remark after it.
    const names = [placed.to, placed.from].flatMap((name) => (name ? [name, name.replace(/ .*/s, "")] : []));
    const path = names.find((name) => tree.has(name)) ?? names[0];
    return { ...placed, from: path, to: path };
  });
}

function hasTopFile(tree: Tree): boolean {
  return [...tree.keys()].some((path) => !path.includes("/"));
}

function place(diff: FileDiff, toPath: (name: string) => string | undefined): PlacedDiff {
  const [from, to] = [diff.oldName, diff.newName].map((name) => name && toPath(name)?.replace(/\/+/g, "/"));
  return { ...diff, from, to };
}

function isMove({ action }: FileDiff): boolean {
  return action === "rename" || action === "copy";
}

function comparesTwoFolders(diff: FileDiff): boolean {
  const [from, to] = namesOf(diff).map(withoutFirstFolder);
  return !isMove(diff) && diff.oldName !== diff.newName && from !== undefined && from === to;
}

function namesOf({ oldName, newName }: FileDiff): string[] {
  return [oldName, newName].filter((name) => name !== undefined);
}

function firstFolder(name: string): string | undefined {
  return /^([^/]*)\//.exec(name)?.[1];
}

function withoutFirstFolder(name: string): string | undefined {
  return name.includes("/") ? name.slice(name.indexOf("/") + 1) : undefined;
}
