import { groupBy } from "../../../collections.js";
import { isGo } from "../../../language/go/parse.js";
import { isModuleFile } from "../../../testing/go/conventions.js";
import { importResolver, importsOf, isTestFile, packageOf } from "../../../testing/go/source.js";
import { ancestorsOf, type Tree } from "../../../tree/tree.js";
import { isNotice, PROSE, textOf } from "../paths.js";

/** These files, the source of their packages, and that of each package of the tree that any of them imports. */
export function importClosure(tree: Tree, paths: readonly string[]): Set<string> {
  const resolve = importResolver(tree);
  const source = [...tree.keys()].filter((path) => isGo(path) && !isTestFile(path));
  const packages = groupBy(source.sort(), packageOf);
  const reached = new Set(paths);
  for (const path of reached) {
    if (!isGo(path)) continue;
    const imported = importsOf(textOf(tree, path)).flatMap((each) => resolve(each.path) ?? []);
    for (const folder of [packageOf(path), ...imported]) {
      for (const file of packages.get(folder) ?? []) reached.add(file);
      packages.delete(folder);
    }
  }
  return reached;
}

/** A package is kept whole, with its other test files and the data that lies in it. */
export function neededWith(tree: Tree, paths: readonly string[]): (path: string) => boolean {
  const tested = new Set(paths.filter(isTestFile).map(packageOf));
  const tests = [...tree.keys()].filter((path) => isTestFile(path) && tested.has(packageOf(path)));
  const kept = importClosure(tree, [...paths, ...tests]);
  const keptPackages = new Set([...kept].filter(isGo).map(packageOf));
  const isData = (path: string) => !isGo(path) || /(^|\/)testdata\//.test(path);
  const packages = new Set([...tree.keys()].filter((path) => !isData(path)).map(packageOf));
  const ownerOf = (path: string) => ancestorsOf(path).findLast((folder) => packages.has(folder)) ?? ".";
  const isDocument = (path: string) => (isNotice(path) || PROSE.test(path)) && !path.includes("testdata/");
  return (path) =>
    kept.has(path) ||
    isModuleFile(path) ||
    (isData(path) && !isDocument(path) && !path.startsWith(".") && keptPackages.has(ownerOf(path)));
}
