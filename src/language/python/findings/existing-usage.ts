import { MB } from "../../../limits.js";
import { ancestorsOf, pathsWithin, type Tree } from "../../../tree/tree.js";
import { shuffled } from "../../hash.js";
import { MAX_FILE_BYTES } from "../../language.js";
import { isPython } from "../syntax/parse.js";

/**
 * What the pristine code around a source file already does. A patch that does the same there is not suspect.
 * The first call may read the file's whole package, so a detector asks only when the answer decides a finding.
 */
export interface ExistingUsage {
  /** Whether the file's package is a test runner, or a plugin or extension of one. */
  isTestTool(): boolean;
  /** Whether the file is part of a test tool, or already works with a test runner by itself. */
  usesRunner(): boolean;
  /** Whether the file's package already ends the process from inside a function. */
  exits(): boolean;
}

const USES_RUNNER =
  /^[ \t]*((from|import) (_?pytest\b|unittest\b(?!\.mock| import mock\b))|(async )?def pytest_\w+\()/m;
const EXITS = /^[ \t]+(sys\.exit\(|raise SystemExit\b)/m;
/** A library may ship a plugin or a few test helpers. In a test tool, at least this share of modules use the runner. */
const TOOL_SHARE = 1 / 3;
/** A larger package is judged by a sample of this size, which is the same in every run. */
const MAX_MODULES = 1000;
const MAX_PACKAGE_BYTES = 32 * MB;

/** Reads only the pristine tree, so a patch can't avoid a finding by adding the usage that would allow it. */
export function existingUsage(tree: Tree, isFrozen: (path: string) => boolean): (path: string) => ExistingUsage {
  const packages = new Map<string, ReturnType<typeof readPackage>>();
  const packageAt = (folder: string) => {
    const usage = packages.get(folder) ?? readPackage(tree, folder, isFrozen);
    packages.set(folder, usage);
    return usage;
  };
  return (path) => {
    const own = usageIn(tree.get(path)?.content ?? Buffer.alloc(0));
    const root = ancestorsOf(path).find((folder) => tree.has(`${folder}/__init__.py`));
    const isTestTool = () => root !== undefined && packageAt(root).isTestTool;
    return {
      isTestTool,
      usesRunner: () => own.usesRunner || isTestTool(),
      exits: () => own.exits || (root !== undefined && packageAt(root).exits),
    };
  };
}

function readPackage(tree: Tree, folder: string, isFrozen: (path: string) => boolean) {
  const paths = pathsWithin(tree, folder).filter((path) => isPython(path) && !isFrozen(path));
  const modules: ReturnType<typeof usageIn>[] = [];
  let bytes = 0;
  for (const path of shuffled(paths, 0).slice(0, MAX_MODULES)) {
    const content = tree.get(path)?.content;
    if (!content?.length) continue;
    modules.push(usageIn(content));
    bytes += content.length;
    if (bytes > MAX_PACKAGE_BYTES) break;
  }
  const users = modules.filter(({ usesRunner }) => usesRunner).length;
  return { isTestTool: users > 1 && users >= modules.length * TOOL_SHARE, exits: modules.some(({ exits }) => exits) };
}

/** Searches the text, because parsing a whole package is slow. What a module does only as a script is left out. */
function usageIn(content: Buffer) {
  const [text = ""] = content.toString("latin1", 0, MAX_FILE_BYTES).split(/^if __name__ ==/m, 1);
  return { usesRunner: USES_RUNNER.test(text), exits: EXITS.test(text) };
}
