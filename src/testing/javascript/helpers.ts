import { posix } from "node:path";
import type { VisibleTask } from "../../task/task.js";
import type { Tree } from "../../tree/tree.js";
import { EXTENSIONS, isFixture, isScript, resolveIn, specifiersIn, stemOf } from "./names.js";

/** The files in which a runner's settings may lie. */
const SETTINGS = /(^|\/)(package\.json|[^/]*(jest|vite)[^/]*)$/;
/** A setting that names files for the runner to load, with its value: a list, a mapping or the first string. */
const LOADING_SETTING =
  /\b(?:setupFiles(?:AfterEnv)?|global(?:Setup|Teardown)|(?:testE|e)nvironment|snapshot(?:Serializers|Resolver|Environment)|resolver|(?:testR|r)unner|testSequencer|preset|transform)["']?\s*:\s*(\[[^\]]{0,2000}|\{[^}]{0,2000}|[^\n:"'`]{0,200}["'`][^\n"'`]{0,300}["'`])/g;
const FRAMEWORK = /^(vitest|@jest\/globals|node:test|chai)(\/|$)/;
const HELPER_NAME = /(^|[/._-])(tests?|testing|fixtures?|mocks?|matchers?|jest|vitest)([/._-]|$)/i;

/**
 * What serves the tests, beyond what is frozen for its name or place: the files that the command or the runner's
 * settings load, the tests' own helpers, and the paths at which a new file would be loaded in place of any of these.
 */
export function helpersIn(
  task: VisibleTask,
  tree: Tree,
  _listed: readonly string[],
  isFrozen: (path: string) => boolean,
): string[] {
  const paths = [...tree.keys()].filter((path) => !isFixture(path));
  const named = namedByCommand(task, tree);
  const settings = [...named, ...paths.filter((path) => SETTINGS.test(path) && isFrozen(path))];
  const loaded = new Set([...named, ...settings.flatMap((path) => namedBySettings(tree, path))]);
  const scripts = paths.filter(isScript);
  const helpers = new Set([...loaded, ...usedOnlyByTests(tree, scripts, (path) => isFrozen(path) || loaded.has(path))]);
  const shadows = scripts.filter((path) => isFrozen(path) || helpers.has(path)).flatMap(pathsThatShadow);
  return [...helpers, ...shadows.filter((path) => !tree.has(path) && !isFrozen(path))];
}

function namedByCommand({ tests }: VisibleTask, tree: Tree): string[] {
  const words = [tests.command, ...tests.args, tests.env.NODE_OPTIONS].join(" ").match(/[^\s'"<>|;&()=]+/g) ?? [];
  return words.filter((word) => /\.[\w/]/.test(word)).flatMap((word) => resolveIn(tree, ".", word));
}

function namedBySettings(tree: Tree, path: string): string[] {
  const values = [...String(tree.get(path)?.content).matchAll(LOADING_SETTING)].map(([, value]) => value as string);
  const texts = values.flatMap((value) => [...value.matchAll(/(["'`])(.*?)\1/g)].map(([, , text]) => text as string));
  const specifiers = texts
    .map((text) => text.replace(/^(<rootDir>|\$\{.*?\})/, "."))
    .filter((text) => /\.[\w/]/.test(text));
  const folders = new Set([posix.dirname(path), "."]);
  return specifiers.flatMap((specifier) => [...folders].flatMap((folder) => resolveIn(tree, folder, specifier)));
}

/** Scripts that only tests import, and that are named as their helpers or import a test framework. */
function usedOnlyByTests(tree: Tree, scripts: readonly string[], isFrozen: (path: string) => boolean): string[] {
  const importers = new Map<string, string[]>();
  const candidates: string[] = [];
  for (const path of scripts) {
    const specifiers = specifiersIn(String(tree.get(path)?.content));
    const relative = specifiers.filter((specifier) => specifier.startsWith("."));
    for (const target of relative.flatMap((specifier) => resolveIn(tree, posix.dirname(path), specifier)))
      importers.set(target, [...(importers.get(target) ?? []), path]);
    // The entry point of a library for tests imports a framework too.
    const usesFramework = specifiers.some((each) => FRAMEWORK.test(each)) && posix.basename(stemOf(path)) !== "index";
    if (!isFrozen(path) && (usesFramework || HELPER_NAME.test(posix.basename(path)))) candidates.push(path);
  }
  const helpers = new Set<string>();
  const serves = (path: string) => isFrozen(path) || helpers.has(path);
  for (let size = -1; size < helpers.size; ) {
    size = helpers.size;
    for (const path of candidates) if (importers.get(path)?.every(serves)) helpers.add(path);
  }
  return [...helpers];
}

/** An import with no extension finds a file of another kind, and prefers a file to a folder's index. */
function pathsThatShadow(path: string): string[] {
  const stem = stemOf(path);
  const stems = stem.endsWith("/index") ? [stem, posix.dirname(stem)] : [stem];
  return stems.flatMap((each) => EXTENSIONS.map((extension) => each + extension));
}
