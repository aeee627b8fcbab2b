import { isGo } from "../../../language/go/parse.js";
import { splitChanges } from "../changes.js";
import type { Ecosystem, Project, Versions } from "../ecosystem.js";
import { importClosure, neededWith } from "./imports.js";
import { layoutOf } from "./layout.js";
import { goSetup } from "./setup.js";
import { findSuite, listSuite, ownTests, topLevelOf } from "./suite.js";

export const go: Ecosystem = { name: "Go", owns: isGo, open };

function open(versions: Versions, given: readonly string[]): Project {
  const layout = layoutOf(versions);
  const { fix, tests } = splitChanges(versions, layout);
  return {
    ...layout,
    // Grading knows a testdata folder by its name, and any other may hold source too.
    testFolderOf: () => undefined,
    findSuite: (tree, changed) => findSuite(tree, given, fix, changed),
    listSuite,
    setups: async (suite, choice = {}) => [goSetup(versions, suite, tests, choice)],
    ownTests: (changed) => ownTests(versions.before, changed),
    groupOf: topLevelOf,
    importClosure,
    isPublic: (name) => /^\p{Lu}/u.test(name),
    neededWith,
  };
}
