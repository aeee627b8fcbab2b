import { posix } from "node:path";
import type { Tree, TreeFile } from "../../tree/tree.js";
import type { TestConventions } from "../frozen.js";

const RUNNER_FILE =
  /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|tox\.ini|setup\.cfg|pytest\.py|[^/]*\.(pth|pyc|pyo|egg-link))$|(^|\/)((site|user)customize(\.[^/]*)?|[^/]*\.(dist-info|egg-info|egg))(\/|$)/i;
const TEST_HELPER = /(^|\/)(test_?(utils?|helpers?|support)\.py$|test[-_]?(data|files)\/)/i;
const SHIPPED_HELPER = /(^|\/)_*(testing|test_?tools|asserts?|assertions?)(\.py$|\/)/i;

export const conventions: TestConventions = {
  isTestFile: isTestModule,
  looksLikeTest: (path) => isTestModule(path) || TEST_HELPER.test(path),
  isConfiguration: isRunnerFile,
  isCode: (path) => /\.(py[cwx]?|so)$/.test(path) || isRunnerFile(path),
  affectsOtherTests: (path) => isRunnerFile(path) || path.endsWith("/__init__.py"),

  helpersIn(_task, tree, listed, isFrozen) {
    const [source, tests] = [new Map<string, TreeFile>(), new Map<string, TreeFile>()];
    for (const [path, file] of tree) if (path.endsWith(".py")) (isFrozen(path) ? tests : source).set(path, file);
    return [...helpersAmong(source, listed), ...assertionModules(source, tests), ...pluginModules(source, tests)];
  },

  // Python prefers a package or an extension to a module of the same name.
  shadowedBy(path) {
    const module = /^(.*)(\/__init__\.[^/]*|\.[^/]*so)$/.exec(path)?.[1]?.replace(/\.[^/]*$/, "");
    return module === undefined ? undefined : `${module}.py`;
  },

  isImported(path, by) {
    const name = posix.basename(path, ".py");
    return /^\w+$/.test(name) && [...by].some(([other, file]) => other.endsWith(".py") && importsName(file, name));
  },
};

export function isTestModule(path: string): boolean {
  return /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path);
}

export function isRunnerFile(path: string): boolean {
  return RUNNER_FILE.test(path);
}

/** A test's id is its file, then each name that leads to it, with `::` between them. */
export function fileOf(id: string): string {
  return id.split("::", 1)[0] as string;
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
  return [...source].flatMap(([path, file]) => {
    if (!SHIPPED_HELPER.test(path)) return [];
    const text = String(file.content);
    const asserting = text
      .split(/^(?=def |class )/m)
      .filter((block) => /^\s+(assert\b|raise AssertionError)/m.test(block))
      .flatMap((block) => /^def (\w+)/.exec(block)?.[1] ?? []);
    const named = text.match(/(?<=def )(assert\w*|raises|warns)(?=\()/g) ?? [];
    return [...asserting, ...named].some(isUsed) ? [path] : [];
  });
}

/** The library's modules of test support, such as `lib/testing/fixtures.py`, that the tests load as plugins of pytest. */
function pluginModules(source: Tree, tests: Tree): string[] {
  const named = [...tests]
    .filter(([path]) => posix.basename(path) === "conftest.py")
    .flatMap(
      ([, { content }]) => /^pytest_plugins *= *([[(][^\])]*|.*)/m.exec(String(content))?.[1]?.match(/[\w.]+/g) ?? [],
    )
    .map((name) => `/${name.replaceAll(".", "/")}.py`);
  return [...source.keys()].filter(
    (path) => SHIPPED_HELPER.test(path) && named.some((end) => `/${path}`.endsWith(end)),
  );
}

/** Whether a Python file has an import statement that names this module. */
function importsName(file: TreeFile | null | undefined, name: string): boolean {
  return new RegExp(`^[ \\t]*(from|import)\\s.*\\b${name}\\b`, "m").test(String(file?.content));
}
