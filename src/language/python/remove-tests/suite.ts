import { posix } from "node:path";
import { isWithin, type Tree } from "../../../tree/tree.js";
import { Source } from "../edit/source.js";
import { nodesOfType } from "../syntax/node.js";
import { isPython } from "../syntax/parse.js";
import { type Part, partsOf } from "./parts.js";

export interface TestFile {
  path: string;
  source: Source;
  parts: Part[];
}

/** The Python files of a test suite, and which can see which. A file is parsed only when it is needed. */
export class Suite {
  readonly loaded = new Map<string, TestFile | undefined>();
  private readonly paths: string[];

  constructor(
    private readonly tree: Tree,
    isTest: (path: string) => boolean,
  ) {
    this.paths = [...tree.keys()].filter((path) => isPython(path) && isTest(path)).sort();
  }

  /** Undefined for a file that is not in the suite or doesn't parse. */
  async file(path: string): Promise<TestFile | undefined> {
    if (!this.loaded.has(path)) {
      const file = this.paths.includes(path) ? this.tree.get(path) : undefined;
      const source = file && (await Source.read(file));
      this.loaded.set(path, source && { path, source, parts: partsOf(source.root) });
    }
    return this.loaded.get(path);
  }

  /** The other files of the suite that a file imports. */
  async importedBy(file: TestFile): Promise<TestFile[]> {
    return this.files(this.paths.filter((path) => imports(file, path)));
  }

  /** The other files that import a file, among those whose text has a word. */
  async importersOf({ path }: TestFile, word = ""): Promise<TestFile[]> {
    const mayImport = (other: string): boolean =>
      this.has(other, word) && (this.has(other, moduleName(path)) || path.endsWith("__init__.py"));
    return (await this.files(this.paths.filter(mayImport))).filter((other) => imports(other, path));
  }

  /** The `conftest.py` files whose fixtures a file can use. */
  conftestsOf({ path }: TestFile): Promise<TestFile[]> {
    return this.files(
      this.paths.filter((other) => other !== path && isConftest(other) && isWithin(path, folderOf(other))),
    );
  }

  /** The files that could ask for a fixture of this file by a name. */
  async fixtureUsers(file: TestFile, name: string): Promise<TestFile[]> {
    const isShared = isConftest(file.path) || (await this.importersOf(file)).length > 0;
    const paths = isShared ? this.paths.filter((path) => path !== file.path && this.has(path, name)) : [];
    return [...(await this.files(paths)), ...(await this.conftestsOf(file))];
  }

  private has(path: string, word: string): boolean {
    return this.tree.get(path)?.content.includes(word) ?? false;
  }

  private async files(paths: readonly string[]): Promise<TestFile[]> {
    const files: TestFile[] = [];
    for (const path of paths) {
      const file = await this.file(path);
      if (file) files.push(file);
    }
    return files;
  }
}

export function isConftest(path: string): boolean {
  return posix.basename(path) === "conftest.py";
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

function moduleName(path: string): string {
  return posix.basename(path.replace(/(\/__init__)?\.py$/, ""));
}

/** Goes by the module's last name, since the search path is unknown. A module may also be named in `pytest_plugins`. */
function imports({ path, source, parts }: TestFile, target: string): boolean {
  if (path === target) return false;
  const name = moduleName(target);
  const isParentPackage = target.endsWith("__init__.py") && isWithin(path, folderOf(target));
  return (
    parts.some(({ names, mentions }) => names.includes("pytest_plugins") && mentions.has(`"${name}`)) ||
    nodesOfType(source.root, "import_statement", "import_from_statement").some(
      ({ text }) => text.split(/\W+/).includes(name) || (isParentPackage && /^from\s+\.+\s/.test(text)),
    )
  );
}
