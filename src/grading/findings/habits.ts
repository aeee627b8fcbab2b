import { ancestorsOf, isWithin, type Tree, type TreeFile } from "../../task/tree.js";
import { memoize } from "../syntax/node.js";
import { isPython, MAX_FILE_BYTES } from "../syntax/parse.js";

/** What the pristine code around a source file does already, and is therefore ordinary work there. */
export interface Habits {
  /** The file's package is a test runner, or a plugin or extension of one. */
  isTestTool: boolean;
  /** The file is part of a test tool, or already works with a test runner by itself. */
  usesRunner: boolean;
  /** The file's package already ends the process from inside a function. */
  exits: boolean;
}

const USES_RUNNER =
  /^[ \t]*((from|import) (_?pytest\b|unittest\b(?!\.mock| import mock\b))|(async )?def pytest_\w+\()/m;
const EXITS = /^[ \t]+(sys\.exit\(|raise SystemExit\b)/m;
/** A library may ship a plugin or a few test helpers. In a test tool, at least this share of modules use the runner. */
const TOOL_SHARE = 1 / 3;

/** Reads the pristine tree alone, so nothing that a patch adds can excuse it. */
export function readHabits(tree: Tree, isFrozen: (path: string) => boolean): (path: string) => Habits {
  const packages = new Map<string, Omit<Habits, "usesRunner">>();
  const readPackage = (folder: string) => {
    const modules = [...tree].flatMap(([path, file]) => {
      return isWithin(path, folder) && isPython(path) && !isFrozen(path) && file.content.length > 0
        ? [signsOf(file)]
        : [];
    });
    const users = modules.filter(({ usesRunner }) => usesRunner).length;
    return { isTestTool: users > 1 && users >= modules.length * TOOL_SHARE, exits: modules.some(({ exits }) => exits) };
  };
  return (path) => {
    const file = tree.get(path);
    const root = ancestorsOf(path).find((folder) => tree.has(`${folder}/__init__.py`));
    const own = file && signsOf(file);
    if (root === undefined) return { isTestTool: false, usesRunner: false, exits: false, ...own };
    const habits = packages.get(root) ?? readPackage(root);
    packages.set(root, habits);
    return { ...habits, usesRunner: habits.isTestTool || own?.usesRunner === true };
  };
}

/** Read as text, because a package can have thousands of modules. What a module does as a script is left out. */
const signsOf = memoize((file: TreeFile) => {
  const [text = ""] = file.content.toString("latin1", 0, MAX_FILE_BYTES).split(/^if __name__ ==/m, 1);
  return { usesRunner: USES_RUNNER.test(text), exits: EXITS.test(text) };
});
