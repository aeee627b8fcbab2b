import { posix } from "node:path";
import { gitignoreOf } from "../../../tree/gitignore.js";
import type { Tree } from "../../../tree/tree.js";
import { shellText } from "../words.js";
import { importClosure, importedPaths } from "./imports.js";
import type { Install } from "./install.js";
import type { Layout } from "./layout.js";
import { foldersFrom, readManifest } from "./manifest.js";
import { commandsOf } from "./scripts.js";

const BUILD_SCRIPTS = ["build", "compile"];

/** The command that builds the package in `folder`, and in a workspace the packages that it may depend on. */
export function buildCommand(tree: Tree, layout: Layout, folder: string, install: Install): string | undefined {
  const scriptOf = (each: string) => BUILD_SCRIPTS.find((name) => readManifest(tree, each).scripts?.[name]);
  const { root, manager } = install;
  const { name } = readManifest(tree, folder);
  const membersBuild = layout.packages.some((each) => each !== root && scriptOf(each) === "build");
  if (manager === "pnpm" && folder !== root && name && membersBuild) {
    return inFolder(root, ["pnpm", "--filter", `${name}...`, "run", "build"]);
  }
  const builder = [root, ...foldersFrom(folder)].find(scriptOf);
  if (builder === root) return inFolder(root, ["npm", "run", scriptOf(root) as string]);
  if (membersBuild && manager === "pnpm") return inFolder(root, ["pnpm", "--recursive", "run", "build"]);
  if (membersBuild) return inFolder(root, ["npm", "run", "build", "--workspaces", "--if-present"]);
  return builder === undefined ? undefined : inFolder(builder, ["npm", "run", scriptOf(builder) as string]);
}

/** The programs that the repository's build scripts start. */
export function buildTools(tree: Tree, layout: Layout): string[] {
  const scripts = layout.packages.map((folder) => readManifest(tree, folder).scripts ?? {});
  return scripts
    .flatMap((each) => BUILD_SCRIPTS.flatMap((name) => commandsOf(each, name)))
    .map(({ program }) => program);
}

/** Whether tests import the output of a build by its path: files that the tree ignores, or has only as they were. */
export function importsBuildOutput(tree: Tree, layout: Layout, suite: readonly string[]): boolean {
  const isIgnored = gitignoreOf(tree);
  const isOutput = (path: string) =>
    !path.split(posix.sep).includes("node_modules") &&
    !path.startsWith("..") &&
    (layout.isBuilt(path) || (!tree.has(path) && (isIgnored(path) || isIgnored(`${path}/index.js`))));
  return [...importClosure(tree, suite)].some((path) => importedPaths(tree, path).some(isOutput));
}

export function inFolder(folder: string, words: readonly string[]): string {
  return (folder ? `cd ${shellText([`./${folder}`])} && ` : "") + shellText(words);
}
