import { TaskError } from "../../errors.js";
import { type Tree, withChanges } from "../../tree/tree.js";
import { type SplitChanges, splitChanges } from "../project/changes.js";
import type { Setup, Versions } from "../project/ecosystem.js";
import { type Chosen, chooseEcosystem } from "../project/ecosystems.js";
import { readSelection } from "../project/selection.js";

/** Of the tests that show the bug, the agent sees all, none, or one as a symptom. */
export type Setting = "overt" | "covert" | "surface";

/** A commit, taken apart. */
export interface Plan extends Chosen, SplitChanges {
  /** The tree before the commit. */
  parent: Tree;
  /** The files that hold the suite that decides the reward, and those of the suite that the agent sees. */
  suite: string[];
  publicSuite: string[];
  /** The tests that `--test` names by their ids. */
  ids: string[];
  /** As asked for. A surface task is planned as an overt one, since only runs can tell which tests to hide. */
  setting: Setting;
  /** Test files that the commit deletes. They stay in a covert task, as an overlay can't delete. */
  retired: ReadonlySet<string>;
}

/** Throws a `TaskError` for a commit that can be seen to make no task without running it. */
export function planCommit(commit: Versions, named: readonly string[], setting: Setting): Plan {
  const covert = setting === "covert";
  const { before, after } = commit;
  const { paths: given, ids } = readSelection(after, named);
  const { ecosystem, project } = chooseEcosystem(commit, given);
  const { fix, tests, leftOut } = splitChanges(commit, project);
  if (setting === "surface" && !project.traceReach) {
    throw new TaskError(`--setting surface needs a fix in Python, and this one is in ${ecosystem.name}`);
  }

  const suite = project.findSuite(withChanges(before, tests), tests);
  if (suite.length === 0) {
    throw new TaskError(
      given.length > 0 ? "--test names no tests" : "no tests were found in it. Name them with --test",
    );
  }
  const publicSuite = covert ? project.findSuite(before, tests) : suite;
  const laid = new Map([...tests].filter(([, file]) => file));
  if (covert && (publicSuite.length === 0 || laid.size === 0)) {
    const lack = laid.size === 0 ? "it adds or changes no test to hide" : "its parent has no tests to show";
    throw new TaskError(`${lack}. Try --setting overt`);
  }
  const retired = new Set(publicSuite.filter((path) => !suite.includes(path)));
  return {
    ecosystem,
    project,
    parent: before,
    fix,
    tests: covert ? laid : tests,
    leftOut,
    suite: [...suite, ...retired].sort(),
    publicSuite,
    ids,
    setting,
    retired,
  };
}

/** The tree that the agent gets, before any trimming. */
export function visibleTree({ parent, tests, setting }: Plan, { generated }: Setup): Tree {
  const tree = withChanges(parent, generated);
  return setting === "covert" ? tree : withChanges(tree, tests);
}
