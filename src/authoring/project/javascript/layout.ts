import { posix } from "node:path";
import { resolveIn } from "../../../testing/javascript/names.js";
import { isFolder } from "../../../tree/folders.js";
import { ancestorsOf, isWithin, type Tree } from "../../../tree/tree.js";
import type { Role } from "../ecosystem.js";
import { ASIDE, isNotice, NOTICE_FOLDER, PROSE, textOf } from "../paths.js";
import { isCode } from "./imports.js";
import { below, foldersAbove, manifestPath, readManifest } from "./manifest.js";

const TEST_FOLDER = /^(__(tests?|mocks|fixtures|(\w+_)?snapshots)__|tests?|test[-_]?(data|files|cases))$/i;
/** These are as likely to be part of a library, unless they hold tests or lie at the top of a package. */
const POSSIBLE_TEST_FOLDER = /^(specs?|e2e|fixtures?|tests?[-_].+|.+[-_]tests?)$/i;
export const TEST_NAME = /\.(test|spec)\.[cm]?[jt]sx?$/;
const ODD_TEST_NAME = /(^|\/|[-_])(tests?|spec)\.[cm]?[jt]sx?$|(^|\/)test[-_][^/]*$/;
const DEFINES_TESTS = /(?<![.\w])(test|it|describe|suite|tape)(\.\w+)*\s*[(`]/;
/** Tests of types, snapshots, and files that set tests up. */
const SERVES_TESTS =
  /\.((test|spec)-d|tst)\.[cm]?tsx?$|\.snap$|(^|\/)((jest|vitest|tests?)[-.]setup|setup-?(tests?|jest|vitest))\.\w+$/i;
const NEVER_RUN = /(^|\/)_*(fixtures?|mocks|snapshots|node_modules)_*\/|\.(d|test-d|spec-d|tst|bench)\.[cm]?[jt]sx?$/;
const RUNNER_SETTINGS =
  /^((vitest|vite|jest|babel|ava)(\.[\w-]+)*\.(config|workspace)(\.[\w-]+)+|\.(mocharc|babelrc|swcrc).*|tsconfig.*\.json)$/;
const SITE = /^(website|site|www|playgrounds?)\//;
const TOOLING =
  /^(scripts?|tools?|coverage|patches)\/|^(\.[^/]*|[^/]*\.(config|conf)\.\w+|(gulpfile|Gruntfile|bench(marks?)?|build|examples?)\.\w+)$|\.(bench|stories)\.\w+$/;
const BUILT_FILE = /\.(min\.[cm]?js|map|tsbuildinfo)$|(^|\/)node_modules\//;

/** Tells a repository's tests from its source and from all else, by names and contents. Nothing is run. */
export class Layout {
  readonly #testFolders: Set<string>;
  readonly #packages: Set<string>;

  /** `tree` has the files of both versions, and `given` is what the user calls the suite. */
  constructor(
    private readonly tree: Tree,
    private readonly given: readonly string[],
  ) {
    const paths = [...tree.keys()];
    const folders = [...new Set(paths.flatMap(ancestorsOf))];
    const withTests = new Set(paths.filter((path) => TEST_NAME.test(path)).flatMap(ancestorsOf));
    const isPackage = (folder: string) => tree.has(manifestPath(folder));
    this.#testFolders = new Set(
      folders.filter((folder) => {
        const name = posix.basename(folder);
        if (TEST_FOLDER.test(name)) return true;
        if (!POSSIBLE_TEST_FOLDER.test(name) || isFolder(tree, `${folder}/src`)) return false;
        return withTests.has(folder) || given.includes(folder) || isPackage(foldersAbove(folder)[0] as string);
      }),
    );
    // A package.json with neither a name nor scripts only says which kind of module the files beside it are.
    this.#packages = new Set(
      folders.filter(isPackage).filter((folder) => {
        const { name, scripts } = readManifest(tree, folder);
        return (name || scripts) && this.testFolderOf(manifestPath(folder)) === undefined;
      }),
    );
  }

  /** The folders of the repository's packages. The root always counts as one. */
  get packages(): string[] {
    return ["", ...this.#packages];
  }

  packageOf(path: string): string {
    return foldersAbove(path).find((folder) => this.#packages.has(folder)) ?? "";
  }

  /** The outermost one. */
  testFolderOf(path: string): string | undefined {
    return ancestorsOf(path).find((folder) => this.#testFolders.has(folder));
  }

  /** Whether a file is one to give to a test runner. */
  holdsTests(path: string): boolean {
    if (!isCode(path)) return false;
    if (this.given.includes(path)) return true;
    if (NEVER_RUN.test(path) || this.isAside(path) || this.isBuilt(path)) return false;
    if (TEST_NAME.test(path)) return true;
    const mayHold = ODD_TEST_NAME.test(path) || this.testFolderOf(path) !== undefined;
    return mayHold && DEFINES_TESTS.test(textOf(this.tree, path));
  }

  isTest(path: string): boolean {
    if (this.isAside(path)) return false;
    return this.testFolderOf(path) !== undefined || SERVES_TESTS.test(path) || this.holdsTests(path);
  }

  /** Docs, examples, benchmarks and changesets, at the top of the repository or of a package. */
  isAside(path: string): boolean {
    if (this.given.some((each) => isWithin(path, each))) return false;
    return ASIDE.test(path) || ASIDE.test(this.#inPackage(path));
  }

  /** Whether a file is, or would be, the output of the project's build. Some projects commit that. */
  isBuilt(path: string): boolean {
    if (BUILT_FILE.test(path)) return this.testFolderOf(path) === undefined;
    const stem = path.replace(/\.(d\.[cm]?ts|[cm]?js)$/, "");
    if (stem !== path && this.tree.has(`${stem}.ts`)) return true;
    const source = posix.join(this.packageOf(path), "src");
    const [top = "", ...rest] = this.#inPackage(stem).split("/");
    if (rest.length === 0 || !/^(dist|build|out|lib|esm?|cjs|umd|types)$/.test(top)) return false;
    if (top === "dist") return isFolder(this.tree, source) || this.#builds(path);
    return this.#builds(path) && resolveIn(this.tree, source, rest.join("/")).length > 0;
  }

  isSourceCode(path: string): boolean {
    return isCode(path) && !this.isTest(path) && !this.#isOther(path);
  }

  /** For any file but those of the package manager. */
  roleOf(path: string): Role {
    if (this.isAside(path)) return "other";
    const testFolder = this.testFolderOf(path);
    // Below the top of a test folder, a file of any name is data.
    if (isNotice(path) && (testFolder === undefined || testFolder === posix.dirname(path))) return "other";
    if (this.isTest(path) || RUNNER_SETTINGS.test(this.#inPackage(path))) return "test";
    if (this.#isOther(path)) return "other";
    return isCode(path) ? "source" : this.#roleOfData(path);
  }

  #isOther(path: string): boolean {
    return this.isAside(path) || SITE.test(path) || TOOLING.test(this.#inPackage(path)) || this.isBuilt(path);
  }

  #inPackage(path: string): string {
    return below(this.packageOf(path), path);
  }

  #builds(path: string): boolean {
    const { scripts } = readManifest(this.tree, this.packageOf(path));
    return Object.keys(scripts ?? {}).some((name) => /^(build|compile)\b/.test(name));
  }

  /** A data file belongs to the code that names it, or else to the source that it lies among. */
  #roleOfData(path: string): Role {
    const [name, inPackage] = [posix.basename(path), this.#inPackage(path)];
    if (NOTICE_FOLDER.test(inPackage.split("/")[0] as string) || (PROSE.test(name) && name === inPackage))
      return "other";
    const naming = [...this.tree.keys()].filter((each) => isCode(each) && textOf(this.tree, each).includes(name));
    if (naming.some((each) => this.isSourceCode(each))) return "source";
    if (naming.some((each) => this.isTest(each))) return "test";
    return /^(src|lib|bin)\//.test(inPackage) && !PROSE.test(name) ? "source" : "other";
  }
}
