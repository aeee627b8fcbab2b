import { posix } from "node:path";
import { groupBy } from "../../collections.js";
import { isGo } from "../../language/go/parse.js";
import { type Tree, type TreeFile, textFile } from "../../tree/tree.js";
import type { TestConventions } from "../frozen.js";
import { compareReleases, importResolver, importsOf, isTestFile, packageOf, releaseIn, textOf } from "./source.js";

const TEST_DATA = /(^|\/)testdata\/|\.golden$/;
const OTHER_DATA = /(^|\/)[._]*(test[-_]?(data|files|fixtures)|fixtures?|goldens?|snapshots)_*\//i;
const HELPER_NAME =
  /^(test(s|ing)?([-_]?(utils?|helpers?|support|suite|lib|kit|env|tools|fixtures))?|.+[-_]test(ing|utils?)?|(mock|fake|stub)s?(_.+)?|.+_(mock|fake|stub)s?|.+(mocks?|fakes)|asserts?|require|fixtures?)$/i;
const TEST_LIBRARY = /^testing$|\/(testify|gomock|gomega|quicktest|go-cmp)(\/|$)|^gotest\.tools/;

export const conventions: TestConventions = {
  isTestFile,
  looksLikeTest: (path) => isAlwaysFrozen(path) || (OTHER_DATA.test(path) && !isGo(path)),
  isConfiguration: isAlwaysFrozen,
  isCode: (path) => /\.(go|[sch]|cc|cpp|syso)$/.test(path) || isModuleFile(path),
  // A package's tests are compiled together, so one hidden file can keep all of them from running.
  affectsOtherTests: (path) => isGo(path) || isModuleFile(path),
  testsBesideSource: true,
  gradedPart: (path, before, after) =>
    posix.basename(path) === "go.mod" ? withRaisedRelease(before, after) : undefined,

  helpersIn(task, tree) {
    const scripts = (task.tests.command?.match(/[^\s'"<>|;&()=]+/g) ?? []).map((word) => posix.normalize(word));
    return [...scripts.filter((word) => tree.has(word)), ...helperFiles(tree)];
  },
};

/** Whether a file says which code the build takes from other modules, or holds that code. */
export function isModuleFile(path: string): boolean {
  return /(^|\/)(go\.(mod|sum|work|work\.sum)$|vendor\/)/.test(path);
}

/** Go itself gives these their meaning, so they are frozen even if the gold patch changes them. */
function isAlwaysFrozen(path: string): boolean {
  return path.endsWith("_test.go") || TEST_DATA.test(path) || isModuleFile(path);
}

/**
 * A fix may raise the `go` line to use newer syntax. It may not lower it, which changes what loops in tests do. From
 * 1.17 on go.mod must list indirect requirements too, so one with requirements can't be raised past that by one line.
 */
function withRaisedRelease(before: TreeFile, after: TreeFile): TreeFile | undefined {
  const text = textOf(before);
  const [old, raised] = [releaseIn(text), releaseIn(textOf(after))];
  if (!old || !raised || compareReleases(raised, old) <= 0) return undefined;
  if (compareReleases(old, "1.17") < 0 && /^require\b/m.test(text)) return undefined;
  return textFile(text.replace(/^go\s+\S+/m, `go ${raised}`));
}

/**
 * The files that aren't named like tests, and serve only tests. A package is such a helper if nothing but tests and
 * other helpers imports it, and it is named like one or imports a test library. A single file must show both signs.
 */
export function helperFiles(tree: Tree): string[] {
  const resolve = importResolver(tree);
  const files = [...tree.keys()]
    .filter((path) => isGo(path) && !TEST_DATA.test(path) && !isModuleFile(path))
    .map((path) => {
      const imports = importsOf(textOf(tree.get(path))).map((each) => each.path);
      const usesLibrary = imports.some((each) => TEST_LIBRARY.test(each) && resolve(each) === undefined);
      return { path, folder: packageOf(path), usesLibrary, imports: imports.flatMap((each) => resolve(each) ?? []) };
    });
  const source = files.filter(({ path }) => !isTestFile(path));
  const isHelperFile = ({ path, usesLibrary }: (typeof files)[number]) =>
    usesLibrary && HELPER_NAME.test(posix.basename(path, ".go"));
  const imported = new Set(files.flatMap(({ folder, imports }) => imports.filter((each) => each !== folder)));
  const tested = new Set(files.filter(({ path }) => isTestFile(path)).map(({ folder }) => folder));

  const helpers = new Set<string>();
  for (const [folder, own] of groupBy(source, (file) => file.folder)) {
    const isNamed = HELPER_NAME.test(posix.basename(folder));
    const usesLibrary = own.some((file) => file.usesLibrary && !isHelperFile(file));
    // A public package with tests of its own is part of the product, whatever it is for.
    const isProduct = tested.has(folder) && !/(^|\/)internal\//.test(folder);
    if (imported.has(folder) && !isProduct && (isNamed || usesLibrary)) helpers.add(folder);
  }
  for (let count = -1; count !== helpers.size; ) {
    count = helpers.size;
    const shipped = source.filter((file) => !helpers.has(file.folder) && !isHelperFile(file));
    for (const folder of shipped.flatMap(({ imports }) => imports)) helpers.delete(folder);
  }
  return source.filter((file) => helpers.has(file.folder) || isHelperFile(file)).map(({ path }) => path);
}
