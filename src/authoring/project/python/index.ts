import { posix } from "node:path";
import { isPython } from "../../../language/python/syntax/parse.js";
import { ancestorsOf, type Changes, isWithin, type Tree, withChanges } from "../../../tree/tree.js";
import { splitChanges } from "../changes.js";
import type { Ecosystem, Project, Versions } from "../ecosystem.js";
import { folderOf } from "../paths.js";
import { importClosure, isPackage, topImports } from "./imports.js";
import { Layout } from "./layout.js";
import { traceReach } from "./reach.js";
import { pytestSetups } from "./setups.js";
import { findSuite, listSuite, ownTests, testsIn, withoutParameters } from "./suite.js";

const SHARED_MODULE = /^_*(utils?|helpers?|compat|common|base|core|constants|errors|exceptions|types|typing)\.py$/;

export const python: Ecosystem = { name: "Python", owns: isPython, open };

function open(versions: Versions, given: readonly string[]): Project {
  const { before, after } = versions;
  const layout = new Layout(before, after, given);
  const { fix, tests } = splitChanges(versions, layout);
  const roots = importRoots(layout, withChanges(withChanges(before, tests), fix), fix);
  return {
    roleOf: (path) => layout.roleOf(path),
    isTest: (path) => layout.isTest(path),
    isSourceCode: (path) => layout.isSourceCode(path),
    testFolderOf: (path) => layout.testFolderOf(path),
    findSuite: (tree, changed) => findSuite(layout, tree, given, changed),
    listSuite: (tree, files) => listSuite(layout, tree, files),
    setups: (suite, choice = {}) => pytestSetups(versions, layout, roots, suite, choice),
    testsIn,
    ownTests: (changed) => ownTests(before, changed),
    traceReach: (trial, tree, settings) => traceReach(trial, tree, settings, (path) => layout.isSourceCode(path)),
    groupOf: withoutParameters,
    importClosure: (tree, paths) => importClosure(tree, roots, paths),
    isPublic: (name) => !name.startsWith("_") || /^__\w+__$/.test(name),

    // Any correct fix may build on the shared modules near it, whether or not the tests reach them.
    neededWith(tree, paths) {
      const nearFix = (path: string) => [...fix.keys()].some((each) => isWithin(each, folderOf(path)));
      const shared = [...tree.keys()].filter(
        (path) => SHARED_MODULE.test(posix.basename(path)) && layout.isSourceCode(path) && nearFix(path),
      );
      const inits = [...paths, ...shared].flatMap(ancestorsOf).map((folder) => `${folder}/__init__.py`);
      const kept = importClosure(tree, roots, [...paths, ...shared, ...inits]);
      const isPackageData = (path: string) => {
        const owner = ancestorsOf(path).findLast((folder) => isPackage(tree, folder));
        return !isPython(path) && !layout.isTest(path) && kept.has(`${owner}/__init__.py`);
      };
      return (path) => kept.has(path) || isPackageData(path);
    },
  };
}

/** The folders that hold a module which the tests import, and which the root lacks. */
function importRoots(layout: Layout, tree: Tree, fix: Changes): string[] {
  const paths = [...tree.keys()];
  const folders = new Set(paths.filter(isPython).flatMap(ancestorsOf));
  const imported = topImports(
    tree,
    paths.filter((path) => layout.isTest(path)),
  );
  const source = fix.size > 0 ? [...fix.keys()] : paths.filter((path) => layout.isSourceCode(path));
  const candidates = [...new Set(["src", "lib", ...source.flatMap(ancestorsOf)])]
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
