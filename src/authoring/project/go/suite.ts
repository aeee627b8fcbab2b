import { TaskError } from "../../../errors.js";
import { languageOf } from "../../../language/index.js";
import { fileOf } from "../../../testing/go/results.js";
import { isPassedOver, isTestFile, listedFiles, moduleOf } from "../../../testing/go/source.js";
import { ancestorsOf, type Changes, type Tree, type TreeFile } from "../../../tree/tree.js";
import { ASIDE, textOf } from "../paths.js";

const OTHER_SYSTEM =
  /^(aix|android|darwin|dragonfly|(free|net|open)bsd|illumos|ios|js|plan9|solaris|wasip1|wasm|windows|zos)$/;
/** Tags that Go sets by itself, or that keep a file out of every build. */
const NOT_A_CHOICE = /^(linux|unix|amd64|arm(64)?|386|cgo|race|gc|gccgo|ignore|tools)$/;

/** The tests of each module that the commit changes, unless the user has named some. */
export function findSuite(tree: Tree, given: readonly string[], fix: Changes, changed: Changes): string[] {
  const isForLinux = (path: string) => otherSystemOf(tree, path) === undefined;
  const own = [...changed.keys()].filter((path) => isTestFile(path) && tree.has(path));
  if (given.length > 0) return listedFiles(tree, given).filter(isForLinux);
  if (own[0] && !own.some(isForLinux)) {
    throw new TaskError(
      `the tests that it changes run only on ${otherSystemOf(tree, own[0])}, and a task runs on Linux`,
    );
  }
  const modules = new Set([...fix.keys(), ...own].map((path) => moduleOf(tree, path)));
  return [...tree.keys()]
    .filter((path) => isTestFile(path) && !isPassedOver(path) && modules.has(moduleOf(tree, path)))
    .filter((path) => isForLinux(path) && (changed.has(path) || !ASIDE.test(path)))
    .sort();
}

/** A folder stands for its files where they are all the tests in it. The root can't be listed. */
export function listSuite(tree: Tree, files: readonly string[]): string[] {
  const chosen = new Set(files);
  const others = [...tree.keys()].filter(
    (path) => isTestFile(path) && !isPassedOver(path) && !chosen.has(path) && !otherSystemOf(tree, path),
  );
  const partial = new Set(others.flatMap(ancestorsOf));
  const listedAs = (path: string) =>
    isPassedOver(path) ? undefined : ancestorsOf(path).find((each) => !partial.has(each));
  return [...new Set(files.map((path) => listedAs(path) ?? path))].sort();
}

/** The build tags without which the commit's own tests would not be run. */
export function tagsFor(changed: Changes): string[] {
  const tags = [...changed].flatMap(([path, file]) => (file && isTestFile(path) ? neededTags(`${file.content}`) : []));
  return [...new Set(tags)].filter((tag) => !OTHER_SYSTEM.test(tag) && !NOT_A_CHOICE.test(tag)).sort();
}

/** A test that is only moved is not the commit's own. */
export async function ownTests(before: Tree, changed: Changes): Promise<(id: string) => boolean> {
  const [old, now] = [new Set<string>(), new Map<string, string>()];
  for (const [path, file] of [...changed].filter(([each]) => isTestFile(each))) {
    const definitions = async (version: TreeFile | null | undefined) =>
      (version && (await languageOf(path)?.outline(version))?.definitions) || [];
    for (const [name, { hash }] of await definitions(before.get(path))) old.add(`${name} ${hash}`);
    for (const [name, { hash }] of await definitions(file)) now.set(`${path}::${name}`, `${name} ${hash}`);
  }
  const own = new Set([...now].flatMap(([id, version]) => (old.has(version) ? [] : [id, fileOf(id)])));
  return (id) => own.has(topLevelOf(id));
}

/** The id of the test function that a subtest belongs to. */
export function topLevelOf(id: string): string {
  return id.replace(/(::[^/]*)\/.*/s, "$1");
}

function otherSystemOf(tree: Tree, path: string): string | undefined {
  const suffixes = /_([a-z\d]+)(?:_(?:amd64|arm64))?_test\.go$/.exec(path)?.slice(1) ?? [];
  return [...suffixes, ...neededTags(textOf(tree, path))].find((tag) => OTHER_SYSTEM.test(tag));
}

/** The tags that a build constraint plainly requires: those of a conjunction that aren't negated. */
function neededTags(source: string): string[] {
  const constraint = /^\/\/(?:go:build| \+build) (.*)/m.exec(source.split(/^package /m, 1)[0] as string)?.[1] ?? "";
  return constraint.includes("||") ? [] : constraint.split(/&&|,/).flatMap((term) => /^\w+$/.exec(term.trim()) ?? []);
}
