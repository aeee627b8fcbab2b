import { posix } from "node:path";
import { outlineOf } from "../../../language/python/syntax/definitions.js";
import { isPython, parsePython } from "../../../language/python/syntax/parse.js";
import { matcher } from "../../../tree/globs.js";
import { ancestorsOf, type Changes, isWithin, pathsWithin, type Tree } from "../../../tree/tree.js";
import { pytestConfig, wordsOf } from "./config.js";
import type { Layout } from "./layout.js";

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

export function findSuite(layout: Layout, tree: Tree, given: readonly string[], changed: Changes): string[] {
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

/** Whether the commit adds or changes a test, or the file with that id. A test that is only moved is not its own. */
export async function ownTests(parent: Tree, tests: Changes): Promise<(id: string) => boolean> {
  const [old, own] = [new Set<string>(), new Map<string, string>()];
  for (const [path, file] of [...tests].filter(([each]) => isPython(each))) {
    const outline = async (version = parent.get(path)) => {
      const root = version && (await parsePython(version));
      return root ? [...outlineOf(root).definitions].filter(([, { kind }]) => kind === "function") : [];
    };
    for (const [symbol, { hash }] of await outline()) old.add(`${symbol} ${hash}`);
    for (const [symbol, { hash }] of file ? await outline(file) : []) {
      own.set(`${path}::${symbol.replaceAll(".", "::")}`, `${symbol} ${hash}`);
    }
  }
  const ids = [...own].flatMap(([id, version]) => (old.has(version) ? [] : [id, id.split("::")[0]]));
  return (id) => ids.includes(withoutParameters(id));
}

/** The ids of the functions and methods in a file that have a test's name. */
export async function testsIn(tree: Tree, path: string): Promise<string[]> {
  const file = isPython(path) && tree.get(path);
  const root = file && (await parsePython(file));
  const definitions = root ? outlineOf(root).definitions : new Map<string, { kind: string }>();
  const isInClasses = (names: string[]) =>
    names.slice(0, -1).every((_, at) => definitions.get(names.slice(0, at + 1).join("."))?.kind === "class");
  return [...definitions].flatMap(([symbol, { kind }]) => {
    const names = symbol.split(".");
    const isTest = kind === "function" && names.at(-1)?.startsWith("test") && isInClasses(names);
    return isTest ? [path, ...names].join("::") : [];
  });
}

export function withoutParameters(id: string): string {
  return id.replace(/(::[^[]*)\[.*/s, "$1");
}
