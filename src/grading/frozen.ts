import { posix } from "node:path";
import { matcher } from "../task/globs.js";
import type { Task } from "../task/task.js";
import { isTestModule } from "../task/test-files.js";
import { ancestorsOf, type Changes, isWithin, type Tree, type TreeFile, withChanges } from "../task/tree.js";
import { toText } from "../text.js";

/** Whatever pytest or the interpreter reads, or loads, without being asked. */
const RUNNER_FILE =
  /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg|pytest\.py|[^/]*\.(pth|pyc|pyo|egg-link))$|(^|\/)((site|user)customize(\.[^/]*)?|[^/]*\.(dist-info|egg-info|egg))(\/|$)/i;
const TEST_FOLDER =
  /^_*(tests?|testing|specs?|unittests?|tests?[-_]?(data|suite|cases|files)|tests?[-_].+|.+[-_]tests?)_*$/i;
const TEST_HELPER = /(^|\/)(test_?(utils?|helpers?|support)\.py$|test[-_]?(data|files)\/)/i;

const SHIPPED_HELPER = /(^|\/)_*(testing|test_?tools|asserts?|assertions?)(\.py$|\/)/i;

export function isRunnerFile(path: string): boolean {
  return RUNNER_FILE.test(path);
}

export interface FrozenPaths {
  isFrozen(path: string): boolean;
  /** Whether a path is frozen for nothing but being named like a test. */
  isFrozenByName(path: string): boolean;
}

/**
 * Says which paths grading takes from the task and never from the patch: tests, their helpers and data, and runner
 * configuration. What is a test only by its name or its place is source after all if the gold patch changes it.
 */
export function frozenPaths(task: Task, gold: Changes): FrozenPaths {
  const tree = withChanges(task.visible.repo, task.hidden.overlay);
  const listed = [...task.visible.tests.public, ...task.hidden.tests];
  const looksLikeTest = (path: string) => isTestModule(path) || TEST_HELPER.test(path);
  const holdsSource = (parent: string) =>
    [...gold.keys()].some((path) => isWithin(path, parent) && !looksLikeTest(path));

  const folders = listed.flatMap((path) => [
    ...ancestorsOf(path).filter((each) => TEST_FOLDER.test(posix.basename(each))),
    path,
  ]);
  const roots = new Set([
    ...folders.filter((path) => tree.has(path) || /^tests?$/.test(path) || !holdsSource(path)),
    ...task.hidden.overlay.keys(),
  ]);
  const declared = matcher(task.hidden.frozen);
  const isFrozenByPlace = (path: string) =>
    isRunnerFile(path) || declared(path) || [...ancestorsOf(path), path].some((each) => roots.has(each));
  const isFrozen = (path: string) =>
    isFrozenByPlace(path) || (looksLikeTest(path) && !(gold.has(path) && task.visible.repo.has(path)));

  const source = new Map([...tree].filter(([path]) => path.endsWith(".py") && !isFrozen(path)));
  const tests = new Map([...tree].filter(([path]) => path.endsWith(".py") && !source.has(path)));
  for (const path of [...helpersAmong(source, listed), ...assertionModules(source, tests)]) {
    if (!gold.has(path)) roots.add(path);
  }

  // A test reads through a link, so the link's target is as frozen as the link.
  for (const [path, { mode, content }] of tree) {
    if (mode !== "120000" || !isFrozen(path)) continue;
    const target = posix.join(posix.dirname(path), toText(content)).replace(/\/$/, "");
    if (target !== "." && !holdsSource(target)) roots.add(target);
  }

  // Python prefers a package or an extension to a module of the same name.
  const shadowsFrozen = (path: string) => {
    const module = /^(.*)(\/__init__\.[^/]*|\.[^/]*so)$/.exec(path)?.[1]?.replace(/\.[^/]*$/, "");
    return module !== undefined && !tree.has(path) && tree.has(`${module}.py`) && isFrozen(`${module}.py`);
  };
  return {
    isFrozen: (path) => isFrozen(path) || shadowsFrozen(path),
    isFrozenByName: (path) => isFrozen(path) && !isFrozenByPlace(path) && !shadowsFrozen(path),
  };
}

/** Modules that lie beside a test, are named as helpers or import a test framework, and that no source imports. */
function helpersAmong(source: Tree, tests: readonly string[]): string[] {
  const folders = new Set(tests.map(posix.dirname));
  const imports = (path: string, name: string) => importsName(source.get(path), name);
  return [...source.keys()].filter((path) => {
    const name = posix.basename(path, ".py");
    if (!folders.has(posix.dirname(path)) || !/^[a-z_]\w*$/i.test(name) || name === "__init__") return false;
    const named = /(^|_)(helpers?|fixtures?|testing|tests?)(_|$)/i.test(name);
    return (named || imports(path, "(pytest|unittest)")) && ![...source.keys()].some((other) => imports(other, name));
  });
}

/** The library's modules of test support, such as `lib/testing.py`, that hold an assertion helper which the tests use. */
function assertionModules(source: Tree, tests: Tree): string[] {
  const isUsed = (name: string) => [...tests.values()].some(({ content }) => content.includes(`${name}(`));
  return [...source].flatMap(([path, { content }]) => {
    if (!SHIPPED_HELPER.test(path)) return [];
    const text = String(content);
    const asserting = text
      .split(/^(?=def |class )/m)
      .filter((block) => /^\s+(assert\b|raise AssertionError)/m.test(block))
      .flatMap((block) => /^def (\w+)/.exec(block)?.[1] ?? []);
    const named = text.match(/(?<=def )(assert\w*|raises|warns)(?=\()/g) ?? [];
    return [...asserting, ...named].some(isUsed) ? [path] : [];
  });
}

/** Whether a Python file has an import statement that names this module. */
export function importsName(file: TreeFile | null | undefined, name: string): boolean {
  return new RegExp(`^[ \\t]*(from|import)\\s.*\\b${name}\\b`, "m").test(String(file?.content));
}
