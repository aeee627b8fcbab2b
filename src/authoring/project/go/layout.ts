import { posix } from "node:path";
import { isGo } from "../../../language/go/parse.js";
import { conventions, helperFiles } from "../../../testing/go/conventions.js";
import { isPassedOver, isTestFile } from "../../../testing/go/source.js";
import { matcher } from "../../../tree/globs.js";
import { isWithin, type Tree } from "../../../tree/tree.js";
import type { Project, Role, Versions } from "../ecosystem.js";
import { ASIDE, folderOf, isNotice, PROSE, textOf } from "../paths.js";

/** What Go compiles besides its own files, and what its files are commonly generated from. */
const OTHER_CODE = /\.([schy]|cc|cpp|proto|peg|rl)$/;
const TEST_FOLDER = /(^|\/)_?tests?\//;

/** Tells a module's source from its tests. Module files go with the tests, since both are frozen. */
export function layoutOf({ before, after }: Versions): Pick<Project, "roleOf" | "isTest" | "isSourceCode"> {
  const helpers = new Set([before, after].flatMap(helperFiles));
  const isTest = (path: string) => conventions.looksLikeTest(path) || helpers.has(path);
  const isSourceCode = (path: string) => isGo(path) && !isTest(path) && !ASIDE.test(path) && !isPassedOver(path);
  const roleOf = (path: string): Role => {
    if (isTest(path)) return "test";
    if (isGo(path)) return isSourceCode(path) ? "source" : "other";
    const embedders = [before, after].flatMap((tree) => embeddersOf(tree, path));
    if (embedders.some(isSourceCode)) return "source";
    if (embedders.some(isTest) || TEST_FOLDER.test(path)) return "test";
    if (ASIDE.test(path) || isNotice(path) || PROSE.test(path)) return "other";
    if (OTHER_CODE.test(path)) return "source";
    return isNamedInTests(after, path) ? "test" : "other";
  };
  return { roleOf, isTest, isSourceCode };
}

/** The Go files whose `//go:embed` takes in this one. */
function embeddersOf(tree: Tree, path: string): string[] {
  return [...tree.keys()].filter((file) => {
    if (!isGo(file) || !isWithin(path, folderOf(file))) return false;
    const patterns = (textOf(tree, file).match(/(?<=^\s*\/\/go:embed ).*/gm) ?? [])
      .flatMap((line) => line.match(/"[^"]+"|`[^`]+`|\S+/g) ?? [])
      .map((word) => posix.join(folderOf(file), word.replace(/^["`]?(all:)?|["`]$/g, "")));
    return patterns.length > 0 && matcher(patterns)(path);
  });
}

/** Whether a string in some test ends with the file's name. */
function isNamedInTests(tree: Tree, path: string): boolean {
  const name = posix.basename(path);
  const names = (text: string) => text.includes(`"${name}"`) || text.includes(`/${name}"`);
  return [...tree.keys()].some((file) => isTestFile(file) && names(textOf(tree, file)));
}
