// What .dockerignore leaves out of a build's context. Its patterns are not git's: each starts at the root.
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { InputError } from "../errors.js";
import { fileError } from "../files.js";
import { decodeDocument } from "../text.js";
import { type PathFilter, readSelected, selectFiles } from "./read.js";
import { ancestorsOf, type Tree } from "./tree.js";

/** The first of these that exists holds the rules. */
const IGNORE_FILES = ["Dockerfile.dockerignore", ".dockerignore"];

interface Rule {
  /** It starts with "!". */
  keeps: boolean;
  pattern: RegExp;
  /** What comes before its first wildcard. */
  start: string;
}

/** Reads a folder of any size for a build. What is ignored is never opened. `needed` is kept whatever the rules say. */
export function readBuildContext(dir: string, needed: string): Tree {
  const path = IGNORE_FILES.map((name) => join(dir, name)).find(existsSync);
  let rules: Buffer;
  try {
    rules = path ? readFileSync(path) : Buffer.alloc(0);
  } catch (error) {
    throw fileError(path as string, error);
  }
  return readSelected(dir, dockerignoreOf(rules, path ?? dir, needed));
}

/** The same for files that have been read already, from `dir`. */
export function withoutDockerignored(context: Tree, dir: string, needed?: string): Tree {
  const name = IGNORE_FILES.find((each) => context.has(each));
  const file = name && context.get(name);
  if (!file) return context;
  if (file.mode === "120000") throw new InputError(`${join(dir, name)}: is a link, and must be a file`);
  const { keepsFile } = dockerignoreOf(file.content, join(dir, name), needed);
  return selectFiles(context, (path) => (keepsFile(path) ? path : undefined));
}

/** The last rule that matches a file, or a folder above it, decides. */
export function dockerignoreOf(content: Buffer, shown: string, needed?: string): PathFilter {
  const rules = decodeDocument(content)
    .split("\n")
    .flatMap((line, at) => {
      try {
        return line.startsWith("#") || !line.trim() ? [] : [ruleOf(line.trim())];
      } catch {
        throw new InputError(`${shown}: line ${at + 1} is not a valid pattern: ${line.trim()}`);
      }
    });
  const deciding = (path: string) => {
    const paths = [...ancestorsOf(path), path];
    return rules.findLastIndex(({ pattern }) => paths.some((each) => pattern.test(each)));
  };
  return {
    keepsFile: (path) => path === needed || rules[deciding(path)]?.keeps !== false,
    entersFolder(path) {
      const at = deciding(path);
      const mayKeepSome = ({ keeps, start }: Rule) =>
        keeps && (start.startsWith(`${path}/`) || `${path}/`.startsWith(start));
      return rules[at]?.keeps !== false || rules.slice(at + 1).some(mayKeepSome);
    },
  };
}

function ruleOf(line: string): Rule {
  const keeps = line.startsWith("!");
  const given = keeps ? line.slice(1).trim() : line;
  if (!given) throw new Error("no pattern");
  const glob = posix.normalize(given).replace(/(?<=.)\/$|^\/(?=.)/g, "");
  // Docker takes "**" before plain text for any text at all. Before a wildcard it stands for whole folders.
  const source = /^\*\*[^/*?[\]\\][^*?[\]\\]*$/.test(glob) ? `.*${sourceOf(glob.slice(2))}` : sourceOf(glob);
  return { keeps, pattern: new RegExp(`^${source}$`, "su"), start: glob.replace(/[*?[\\].*/s, "") };
}

function sourceOf(glob: string): string {
  const literal = (char: string) => `\\u{${char.codePointAt(0)?.toString(16)}}`;
  return glob.replace(/\*\*\/?|\[(\^?)((?:\\.|[^\]\\])+)\]|\\?./gsu, (token, not: string, set: string, at: number) => {
    if (token.startsWith("**")) return at + token.length === glob.length ? ".*" : "(?:.*/)?";
    if (set) return `[${not}${set.replace(/\\(.)|[^-]/gsu, (char, escaped) => literal(escaped ?? char))}]`;
    if (token === "[" || token === "\\") throw new Error("unfinished");
    return token === "*" ? "[^/]*" : token === "?" ? "[^/]" : literal(token.replace(/^\\/, ""));
  });
}
