import { posix } from "node:path";
import { InputError, TaskError } from "../../errors.js";
import { isPython } from "../../language/python/syntax/parse.js";
import { matcher } from "../../tree/globs.js";
import {
  ancestorsOf,
  type Changes,
  changesBetween,
  isTreePath,
  isWithin,
  pathsWithin,
  type Tree,
  withChanges,
} from "../../tree/tree.js";
import { pytestConfig, wordsOf } from "./config.js";
import type { Commit } from "./git.js";
import { Layout, type Role } from "./layout.js";
import { isPackage, topImports } from "./python.js";

/** A commit, taken apart. */
export interface Plan {
  layout: Layout;
  /** The tree before the commit. */
  parent: Tree;
  /** The commit's changes to source, to tests, and the paths of all its others. */
  fix: Changes;
  tests: Changes;
  leftOut: string[];
  /** The files that hold the suite that decides the reward, and those of the suite that the agent sees. */
  suite: string[];
  publicSuite: string[];
  /** Whether the commit's changes to tests are hidden. */
  covert: boolean;
  /** Test files that the commit deletes. They stay in a covert task, as an overlay can't delete. */
  retired: ReadonlySet<string>;
  /** The import path, besides the root. */
  roots: string[];
}

/** Throws a `TaskError` for a commit that can be seen to make no task without running it. */
export function planCommit({ before, after }: Commit, testPaths: readonly string[], covert: boolean): Plan {
  const given = testPaths.map((path) => posix.normalize(path).replace(/\/$/, ""));
  const unknown = given.find((path) => !isTreePath(path) || pathsWithin(after, path).length === 0);
  if (unknown !== undefined) throw new InputError(`--test ${unknown}: is no file or folder of the commit's tree`);
  const layout = new Layout(before, after, given);
  const changes = [...changesBetween(before, after)].map((change) => ({ change, role: layout.roleOf(change[0]) }));
  const part = (role: Role): Changes => new Map(changes.flatMap((each) => (each.role === role ? [each.change] : [])));
  const [fix, tests] = [part("source"), part("test")];
  if (fix.size === 0) throw new TaskError("it changes no source file, only tests, docs or configuration");

  const shipped = withChanges(before, tests);
  const suite = findSuite(layout, shipped, given, tests);
  if (suite.length === 0) {
    throw new TaskError(
      given.length > 0 ? "--test names no tests" : "no tests were found in it. Name them with --test",
    );
  }
  const publicSuite = covert ? findSuite(layout, before, given, tests) : suite;
  const laid = new Map([...tests].filter(([, file]) => file));
  if (covert && (publicSuite.length === 0 || laid.size === 0)) {
    const lack = laid.size === 0 ? "it adds or changes no test to hide" : "its parent has no tests to show";
    throw new TaskError(`${lack}. Try --setting overt`);
  }
  const retired = new Set(publicSuite.filter((path) => !suite.includes(path)));
  return {
    layout,
    parent: before,
    fix,
    tests: covert ? laid : tests,
    leftOut: [...part("other").keys()].sort(),
    suite: [...suite, ...retired].sort(),
    publicSuite,
    covert,
    retired,
    roots: importRoots(layout, withChanges(shipped, fix), fix),
  };
}

/** The shortest list for pytest: a test folder stands for its files where pytest would find just these in it. */
export function listSuite(layout: Layout, tree: Tree, files: readonly string[]): string[] {
  const chosen = new Set(files);
  const whole = [...new Set(files.flatMap((path) => layout.testFolderOf(path) ?? []))].filter((folder) =>
    pathsWithin(tree, folder).every((path) =>
      chosen.has(path) ? layout.isCollected(path) : !(layout.isCollected(path) && isPython(path)),
    ),
  );
  return [...whole, ...files.filter((path) => !whole.some((folder) => isWithin(path, folder)))].sort();
}

function findSuite(layout: Layout, tree: Tree, given: readonly string[], changed: Changes): string[] {
  const all = [...tree.keys()].filter((path) => layout.holdsTests(path) && !layout.isAside(path)).sort();
  if (given.length > 0) return all.filter((path) => given.some((each) => isWithin(path, each)));
  const { settings } = pytestConfig(tree);
  const testpaths = wordsOf(settings.testpaths)
    .map((path) => posix.normalize(path))
    .filter((path) => !/^\.\/?$/.test(path));
  const isListed = matcher(testpaths);
  const ignored = [
    ...wordsOf(settings.addopts)
      .join(" ")
      .matchAll(/--ignore(?:-glob)?[= ](\S+)/g),
  ];
  const isIgnored = matcher(ignored.map((match) => posix.normalize(match[1] as string)));
  const isSkippedFolder = matcher(wordsOf(settings.norecursedirs));
  const wanted = (path: string) =>
    (!all.some(isListed) || isListed(path)) &&
    !isIgnored(path) &&
    !ancestorsOf(path).some((folder) => isSkippedFolder(folder) || isSkippedFolder(posix.basename(folder)));
  return all.filter((path) => wanted(path) || (changed.has(path) && isPython(path) && !isIgnored(path)));
}

/** The folders that hold a module which the tests import, and which the root lacks. */
function importRoots(layout: Layout, tree: Tree, fix: Changes): string[] {
  const paths = [...tree.keys()];
  const folders = new Set(paths.filter(isPython).flatMap(ancestorsOf));
  const imported = topImports(
    tree,
    paths.filter((path) => layout.isTest(path)),
  );
  const candidates = [...new Set(["src", "lib", ...[...fix.keys()].flatMap(ancestorsOf)])]
    .filter((folder) => folders.has(folder) && (folder === "src" || !isPackage(tree, folder)))
    .sort((a, b) => a.length - b.length);
  const roots = new Set(candidates.filter((folder) => folder === "src" && !isPackage(tree, folder)));
  for (const name of imported) {
    if (tree.has(`${name}.py`) || isPackage(tree, name)) continue;
    const root = candidates.find((folder) => tree.has(`${folder}/${name}.py`) || folders.has(`${folder}/${name}`));
    if (root) roots.add(root);
  }
  return [...roots];
}
