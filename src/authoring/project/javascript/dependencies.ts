import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { changesBetween } from "../../../tree/tree.js";
import type { Role, Versions } from "../ecosystem.js";
import { folderOf } from "../paths.js";
import { importsOf, packageNameOf } from "./imports.js";
import type { Layout } from "./layout.js";
import { dependenciesOf, isManifest, readManifest } from "./manifest.js";

const INSTALLER_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|\.npmrc|\.pnpmfile\.[cm]js|patches\/[^/]*\.patch)$/;
/** The fields of package.json that say where a package's code is. A fix may lie in them. */
const ENTRY_FIELD = /^(exports|imports|main|module|browser|bin)$/;
/** Those that decide what is installed, and how the tests run. */
const SETUP_FIELD =
  /^(.*[dD]ependencies.*|overrides|resolutions|pnpm|workspaces|packageManager|type|scripts|jest|ava|mocha|babel)$/;

/** What becomes of a commit's changes to package.json, the lock file and the installer's settings. */
export interface DependencyChanges {
  /** Undefined for any other file. */
  roleOf(path: string): Role | undefined;
  note: string | undefined;
}

/**
 * One install serves the tree before the fix and after it. It is the commit's, whose files then go with its tests. If
 * the commit drops a package that the code before it imports, it is the parent's, since every test would else fail for
 * want of that package.
 */
export function dependencyChanges({ before, after }: Versions, layout: Layout): DependencyChanges {
  const isOwn = (path: string) => !layout.isTest(path) && !layout.isAside(path);
  const manifests = [...changesBetween(before, after).keys()].filter((path) => isManifest(path) && isOwn(path));
  const changes = (path: string, field: RegExp) => {
    const [was, is] = [readManifest(before, folderOf(path)), readManifest(after, folderOf(path))];
    return Object.keys({ ...was, ...is }).some((key) => field.test(key) && !isDeepStrictEqual(was[key], is[key]));
  };
  const onlyIn = (one = before, other = after) =>
    manifests.map(folderOf).flatMap((folder) => {
      const others = dependenciesOf(readManifest(other, folder));
      return dependenciesOf(readManifest(one, folder)).filter((name) => !others.includes(name));
    });
  const isImported = (name: string) =>
    [...before.keys()].some(
      (path) => layout.isSourceCode(path) && importsOf(before, path).some((each) => packageNameOf(each) === name),
    );
  const [dropped, added] = [onlyIn(before, after).filter(isImported), onlyIn(after, before)];
  const taken = dropped.length > 0 ? [] : manifests.filter((path) => changes(path, SETUP_FIELD));
  // A lock file that changes along with nothing but a version number holds that number too.
  const takesLock = taken.length > 0 || manifests.length === 0;

  return {
    roleOf(path) {
      if (!isOwn(path)) return undefined;
      if (INSTALLER_FILE.test(path)) return takesLock ? "test" : "other";
      if (posix.basename(path) !== "package.json") return undefined;
      return taken.includes(path) ? "test" : dropped.length === 0 && changes(path, ENTRY_FIELD) ? "source" : "other";
    },
    note:
      dropped.length > 0
        ? `The parent's dependencies are installed, since the commit drops some that the parent imports: ${dropped.join(", ")}.`
        : added.length > 0
          ? `The commit's new dependencies are installed, where the agent can see them: ${added.join(", ")}.`
          : undefined,
  };
}
