import { posix } from "node:path";
import { ancestorsOf, type Tree, type TreeFile } from "../../tree/tree.js";

// What the runner needs to know of Go files and modules, read without a parser.

const COMMENT_OR_STRING = /\/\/[^\n]*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])+'/g;
const IMPORTS = /^\s*package\s+[^\s;]+(?:[\s;]*import\s*(?:\([^)]*\)|[^"`\n]*["`][^"`]*["`]))*/;

export interface Import {
  path: string;
  /** As it is written before the path: a name, `.` or `_`. */
  alias: string | undefined;
}

export const isTestFile = (path: string): boolean => /(^|\/)[^._/][^/]*_test\.go$/.test(path);

/** Whether `go test ./...` passes over a path, which is relative to the folder that it is run in. */
export const isPassedOver = (path: string): boolean => /(^|\/)([._]|testdata\/|vendor\/)/.test(path);

/** The folder of a file's package. The root is ".". */
export const packageOf = posix.dirname;

export function textOf(file: TreeFile | null | undefined): string {
  return file && file.mode !== "120000" ? file.content.toString() : "";
}

/** The package clause and the imports. */
function headOf(source: string): string {
  const code = source.replace(COMMENT_OR_STRING, (text) => (text.startsWith("/") ? " " : text));
  return IMPORTS.exec(code)?.[0] ?? "";
}

export function packageNameOf(source: string): string | undefined {
  return /package\s+([^\s;]+)/.exec(headOf(source))?.[1];
}

export function importsOf(source: string): Import[] {
  const specs = headOf(source).matchAll(/([\p{L}\p{N}_]+|\.)?[ \t]*["`]([^"`]*)["`]/gu);
  return [...specs].map(([, alias, path = ""]) => ({ path, alias: alias === "import" ? undefined : alias }));
}

/** The name by which a file knows an import. With no alias, this is Go's convention and not a rule. */
export function nameOf({ path, alias }: Import): string {
  return alias ?? posix.basename(path.replace(/[/.]v\d+$/, "")).replace(/^go-/, "");
}

export function testsIn(source: string): string[] {
  return source.match(/(?<=^func\s+)(Test|Example|Fuzz)[\p{L}\p{N}_]*(?=\s*\()/gmu) ?? [];
}

/** Replaces each name and keyword that lies outside comments and strings. */
export function replaceWords(source: string, replace: (word: string) => string): string {
  const token = new RegExp(`${COMMENT_OR_STRING.source}|([\\p{L}\\p{N}_]+)`, "gu");
  return source.replace(token, (text, word: string | undefined) => (word ? replace(word) : text));
}

/** The test files that listed files and folders stand for. images/go/packages.py finds the same ones. */
export function listedFiles(tree: Tree, listed: readonly string[]): string[] {
  const wanted = new Set(listed);
  const isListed = (path: string) =>
    wanted.has(path) || ancestorsOf(path).some((each) => wanted.has(each) && !isPassedOver(path.slice(each.length)));
  return [...tree.keys()].filter((path) => isTestFile(path) && isListed(path)).sort();
}

/** The folder of the go.mod that governs a file. */
export function moduleOf(tree: Tree, path: string): string {
  return ancestorsOf(path).findLast((folder) => tree.has(`${folder}/go.mod`)) ?? ".";
}

/** Tells which folder of a tree an import path names, if it is of one of the tree's own modules. */
export function importResolver(tree: Tree): (importPath: string) => string | undefined {
  const modules = [...tree.keys()]
    .filter((path) => posix.basename(path) === "go.mod" && !isPassedOver(path))
    .map((path) => ({ folder: packageOf(path), name: /^\s*module\s+"?([^\s"]+)/m.exec(textOf(tree.get(path)))?.[1] }))
    .flatMap(({ folder, name }) => (name ? [{ folder, name }] : []))
    .sort((a, b) => b.name.length - a.name.length);
  return (importPath) => {
    const module = modules.find(({ name }) => `${importPath}/`.startsWith(`${name}/`));
    return module && posix.join(module.folder, importPath.slice(module.name.length));
  };
}

/** The `go` line of a go.mod or go.work, such as 1.21 or 1.25.3. A release candidate counts as its release. */
export function releaseIn(text: string): string | undefined {
  return /^go\s+(1\.\d+(?:\.\d+)?)/m.exec(text)?.[1];
}

export const compareReleases = new Intl.Collator("en", { numeric: true }).compare;
