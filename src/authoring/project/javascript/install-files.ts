import { posix } from "node:path";
import { parse } from "yaml";
import { z } from "zod";
import { matcher } from "../../../tree/globs.js";
import { pathsWithin, type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import { folderOf, textOf } from "../paths.js";
import { below, isManifest, type Manifest, readManifest } from "./manifest.js";

const READ_BY_INSTALLER = /^(.*[dD]ependencies.*|name|overrides|resolutions|pnpm|workspaces)$/;
/** Other packages of a workspace ask for this one by its version, and link to its programs. */
const READ_IN_A_MEMBER = /^(version|bin|publishConfig)$/;
/** Settings that hold a secret, name a variable or a file of the author's machine, or download a Node. */
const NOT_PORTABLE = /_auth|_password|\$\{|^\s*(cafile|cache|store-dir|(https?-)?proxy|use-node-version)\s*=/;

/**
 * All that an installer reads, by its path from `root`. Manifests lose their other fields, so that the project's own
 * scripts don't run, and commits that differ in no dependency give the same files and share the image's layer.
 */
export function installFiles(tree: Tree, root: string, lock: string | undefined): Tree {
  const lockText = lock ? textOf(tree, posix.join(root, lock)) : "";
  const globs = workspaceGlobs(tree, root).map((glob) => posix.normalize(glob));
  const isMember = matcher(globs.filter((glob) => !glob.startsWith("!")).map((glob) => `${glob}/package.json`));
  const files = new Map<string, TreeFile>();
  for (const path of pathsWithin(tree, root)) {
    const name = below(root, path);
    const manifest = (...fields: RegExp[]) => files.set(name, withOnly(readManifest(tree, folderOf(path)), fields));
    if (name === "package.json") manifest(READ_BY_INSTALLER);
    else if (isManifest(name) && (isMember(name) || isLocked(folderOf(name), lockText))) {
      manifest(READ_BY_INSTALLER, READ_IN_A_MEMBER);
    } else if (name === ".npmrc") {
      const lines = textOf(tree, path).split("\n");
      files.set(name, textFile(lines.filter((line) => !NOT_PORTABLE.test(line)).join("\n")));
    } else if (
      name === lock ||
      /^(pnpm-workspace\.yaml|\.pnpmfile\.[cm]js|patches\/.*\.patch)$/.test(name) ||
      (/\.(patch|tgz)$/.test(name) && lockText.includes(name))
    ) {
      files.set(name, tree.get(path) as TreeFile);
    }
  }
  return files;
}

/** The globs of the packages that are installed together with the one in `root`. */
export function workspaceGlobs(tree: Tree, root: string): string[] {
  const { workspaces = [] } = readManifest(tree, root);
  try {
    const settings = parse(textOf(tree, posix.join(root, "pnpm-workspace.yaml")), { logLevel: "error" });
    return z.object({ packages: z.array(z.string()) }).parse(settings).packages;
  } catch {
    return Array.isArray(workspaces) ? workspaces : workspaces.packages;
  }
}

/** Whether the lock file has a dependency that is a folder of the tree. */
function isLocked(folder: string, lockText: string): boolean {
  return ["file:", "file:./", "link:"].some((prefix) => lockText.includes(prefix + folder));
}

function withOnly(manifest: Manifest, fields: readonly RegExp[]): TreeFile {
  const kept = Object.entries(manifest).filter(([key]) => fields.some((field) => field.test(key)));
  return textFile(`${JSON.stringify(Object.fromEntries(kept), null, 2)}\n`);
}
