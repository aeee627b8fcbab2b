import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isPython } from "../../../language/python/syntax/parse.js";
import { isRunnerFile, isTestModule } from "../../../testing/pytest/conventions.js";
import { toText } from "../../../text.js";
import { matcher } from "../../../tree/globs.js";
import { ancestorsOf, isWithin, type Tree } from "../../../tree/tree.js";
import type { Role } from "../ecosystem.js";
import { ASIDE, folderOf, isNotice, NOTICE, NOTICE_FOLDER, PROSE, textOf } from "../paths.js";
import { pytestConfig, pytestConfigIn, wordsOf } from "./config.js";
import { isPackage } from "./imports.js";

const TEST_FOLDER = /^_*(testing|specs?|(unit)?tests?([-_].+|suite|cases)?|.+[-_]tests?)_*$/i;
const SURE_TEST_FOLDER = /^_*(tests|test[-_]?(data|files))_*$/i;
const ODD_TEST_NAME = /^(tests?([-_].*)?|test.*|.*[-_]tests?)\.py$/i;
const TEST_HELPER = /^(conftest|test_?(utils?|helpers?|support))\.py$/;
const BUILD_SCRIPT = /^(setup|noxfile|tasks|fabfile|pavement|dodo|versioneer)\.py$/;

/** Tells a repository's tests from its source and from all else, by names and contents. Nothing is run. */
export class Layout {
  readonly #named: (name: string) => boolean;
  readonly #testFolders: Set<string>;
  readonly #linkTargets: string[] = [];
  /** The files of both trees, in the commit's version where there are two. */
  readonly #tree: Tree;

  /** `given` is what the user calls the suite. */
  constructor(
    private readonly before: Tree,
    private readonly after: Tree,
    private readonly given: readonly string[] = [],
  ) {
    this.#tree = new Map([...before, ...after]);
    const patterns = wordsOf(pytestConfig(after).settings.python_files).map((each) => posix.basename(each));
    this.#named = patterns.length > 0 ? matcher(patterns) : isTestModule;
    const paths = [...this.#tree.keys()];
    const withTests = new Set(paths.filter((path) => this.holdsTests(path)).map(folderOf));
    // A package's `testing` is as likely to be part of its API, unless it has tests of its own.
    this.#testFolders = new Set(
      paths.flatMap(ancestorsOf).filter((folder) => {
        const name = posix.basename(folder);
        if (SURE_TEST_FOLDER.test(name) || folder === "test") return true;
        return TEST_FOLDER.test(name) && (withTests.has(folder) || given.includes(folder));
      }),
    );
    for (const [path, { mode, content }] of this.#tree) {
      if (mode !== "120000" || !this.isTest(path)) continue;
      this.#linkTargets.push(posix.join(folderOf(path), toText(content)).replace(/\/$/, ""));
    }
  }

  /** Whether pytest finds the file by itself, in a folder that it is given. */
  isCollected(path: string): boolean {
    return isPython(path) ? this.#named(posix.basename(path)) : /(^|\/)test[^/]*\.txt$/.test(path);
  }

  /** A test module under any name, or a doctest file. */
  holdsTests(path: string): boolean {
    const name = posix.basename(path);
    if (this.given.includes(path)) return true;
    if (!isPython(path)) {
      const amongTests = /^test/.test(name) || /^(doc)?tests?$/.test(posix.basename(folderOf(path)));
      return (
        amongTests && /\.(txt|rst)$/.test(name) && !NOTICE.test(name) && /^\s*>>> /m.test(textOf(this.#tree, path))
      );
    }
    if (!this.isCollected(path) && !ODD_TEST_NAME.test(name)) return false;
    const text = textOf(this.#tree, path);
    const definesTests = /^[ \t]*((async )?def test|class (Test|.*Test(Case|s)?\w*\b))/m.test(text);
    const folder = folderOf(path);
    if (ancestorsOf(path).some((each) => SURE_TEST_FOLDER.test(posix.basename(each)) || each === "test")) {
      return this.isCollected(path) || definesTests;
    }
    if (this.isCollected(path))
      return definesTests || this.#tree.get(path)?.mode === "120000" || /\bpytest\b/.test(text);
    return definesTests && (!isPackage(this.#tree, folder) || /^(import|from) (unittest|pytest)\b/m.test(text));
  }

  /** A test, or a helper or data file that belongs to the tests. */
  isTest(path: string): boolean {
    return (
      this.testFolderOf(path) !== undefined ||
      this.holdsTests(path) ||
      (TEST_HELPER.test(posix.basename(path)) && (isRunnerFile(path) || !isPackage(this.#tree, folderOf(path))))
    );
  }

  /** The outermost one. */
  testFolderOf(path: string): string | undefined {
    return ancestorsOf(path).find((folder) => this.#testFolders.has(folder));
  }

  /** Docs, examples, benchmarks and the project's own tooling. */
  isAside(path: string): boolean {
    return ASIDE.test(path) && !this.given.some((each) => isWithin(path, each));
  }

  isSourceCode(path: string): boolean {
    if (this.isAside(path) || BUILD_SCRIPT.test(path) || this.isTest(path)) return false;
    return isPython(path) || /^#!.*python/.test(this.#tree.get(path)?.content.toString("latin1", 0, 100) ?? "");
  }

  roleOf(path: string): Role {
    if (this.isAside(path)) return "other";
    const testFolder = this.testFolderOf(path);
    // Below the top of a test folder, a file of any name is data.
    const isData = testFolder !== undefined && testFolder !== folderOf(path);
    if (isNotice(path) && !isData) return "other";
    if (this.isTest(path)) return "test";
    if (isRunnerFile(path)) {
      return isDeepStrictEqual(pytestConfigIn(this.before, path), pytestConfigIn(this.after, path)) ? "other" : "test";
    }
    if (this.isSourceCode(path)) return "source";
    if (isPython(path) || ancestorsOf(path).some((each) => this.#holdsNotices(each))) return "other";
    if (this.#linkTargets.some((target) => isWithin(path, target))) return "test";
    return this.#roleOfData(path);
  }

  #holdsNotices(folder: string): boolean {
    return NOTICE_FOLDER.test(posix.basename(folder)) && !isPackage(this.#tree, folder);
  }

  /** A data file belongs to the code that names it, or else to the package that it lies in. */
  #roleOfData(path: string): Role {
    const name = posix.basename(path);
    const code = [...this.#tree.keys()].filter(isPython);
    const namedBy = (paths: string[], text: string) => paths.some((each) => textOf(this.#tree, each).includes(text));
    const [source, tests] = [code.filter((each) => this.isSourceCode(each)), code.filter((each) => this.isTest(each))];
    if (name.startsWith(".")) return "other";
    const inPackage = ancestorsOf(path).some((folder) => isPackage(this.#tree, folder));
    if (PROSE.test(name) && !path.includes("/")) return "other";
    if (namedBy(source, name)) return "source";
    if (namedBy(tests, name)) return "test";
    if (inPackage) return PROSE.test(name) && isPackage(this.#tree, folderOf(path)) ? "other" : "source";
    const quoted = ancestorsOf(path).flatMap((folder) => ['"', "'", "/"].map((mark) => mark + posix.basename(folder)));
    if (/^(src|lib)\//.test(path)) return "source";
    if (quoted.some((text) => namedBy(tests, text))) return "test";
    return quoted.some((text) => namedBy(source, text)) ? "source" : "other";
  }
}
