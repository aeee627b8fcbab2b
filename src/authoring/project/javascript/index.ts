import { isWithin, withChanges } from "../../../tree/tree.js";
import { splitChanges } from "../changes.js";
import type { Ecosystem, Project, Versions } from "../ecosystem.js";
import { dependencyChanges } from "./dependencies.js";
import { importClosure, isCode } from "./imports.js";
import { Layout, TEST_NAME } from "./layout.js";
import { foldersAbove, manifestPath } from "./manifest.js";
import { nodeSetups } from "./setups.js";
import { findSuiteCommand, ownTests } from "./suite.js";

export const javascript: Ecosystem = { name: "JavaScript or TypeScript", owns: isCode, open };

function open(versions: Versions, given: readonly string[]): Project {
  const { before, after, date } = versions;
  const layout = new Layout(new Map([...before, ...after]), given);
  const dependencies = dependencyChanges(versions, layout);
  const roleOf = (path: string) => dependencies.roleOf(path) ?? layout.roleOf(path);
  const { fix, tests } = splitChanges(versions, { roleOf });
  const fixed = withChanges(withChanges(before, tests), fix);
  const isGiven = (path: string) => given.some((each) => isWithin(path, each));
  const findCommand = () => {
    const telling = [...fixed.keys()].filter(given.length > 0 ? isGiven : (path) => tests.has(path));
    return findSuiteCommand(
      fixed,
      layout,
      telling.filter((path) => layout.holdsTests(path)),
      [...fix.keys()],
    );
  };

  return {
    roleOf,
    isTest: (path) => layout.isTest(path),
    isSourceCode: (path) => layout.isSourceCode(path),
    testFolderOf: (path) => layout.testFolderOf(path),
    findSuite(tree) {
      const all = [...tree.keys()].filter((path) => layout.holdsTests(path));
      if (all.length === 0) return [];
      const { runs, files, framework } = findCommand();
      const candidates = new Set([...all, ...files.filter((path) => tree.has(path) && layout.isTest(path))]);
      const wanted = [...candidates].filter(given.length > 0 ? isGiven : runs).sort();
      // Where a runner finds tests by their names, other files among them are shared cases that those import.
      const named = wanted.filter(
        (path) => TEST_NAME.test(path) || path.includes("__tests__/") || given.includes(path),
      );
      return framework.takesPaths || named.length === 0 ? wanted : named;
    },
    listSuite: (_tree, files) => [...files],
    setups: async (suite, choice = {}) =>
      nodeSetups({ tree: fixed, date, layout, command: findCommand(), suite, choice, note: dependencies.note }),
    ownTests: async (changed) => ownTests(before, after, changed),

    importClosure(tree, paths) {
      const imported = importClosure(tree, paths);
      if ([...imported].some((path) => layout.isSourceCode(path))) return imported;
      // The tests reach the source by a package's name, an alias or a build.
      const packages = new Set(paths.map((path) => layout.packageOf(path)));
      const source = [...tree.keys()].filter(
        (path) => layout.isSourceCode(path) && packages.has(layout.packageOf(path)),
      );
      return new Set([...imported, ...source]);
    },
    // A package.json decides how the files below it are loaded, and a runner that starts by `command` doesn't know that.
    neededWith(tree, paths) {
      const imported = importClosure(tree, paths);
      const manifests = new Set([...imported].flatMap(foldersAbove).map(manifestPath));
      return (path) => imported.has(path) || manifests.has(path);
    },
    isPublic: (name) => !/^[_#]/.test(name),
  };
}
