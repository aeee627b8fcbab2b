import { posix } from "node:path";
import { parse } from "smol-toml";
import { ancestorsOf, isWithin, type Tree } from "../../../tree/tree.js";
import { textOf } from "../paths.js";
import { shellWords } from "../words.js";

export type Table = Record<string, unknown>;

/** A TOML or INI file, by its name. One that is missing or malformed is empty: pytest says if that matters. */
export function readConfig(tree: Tree, path: string): Table {
  const text = textOf(tree, path);
  if (!path.endsWith(".toml")) return parseIni(text);
  try {
    return parse(text);
  } catch {
    return {};
  }
}

/** The table at these keys, or an empty one. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((table, key) => (table as Table | undefined)?.[key], value);
  return typeof found === "object" && found !== null ? (found as Table) : {};
}

/** A setting that is a list, or a text to be split as a shell would. */
export function wordsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(String);
  return typeof value === "string" ? shellWords(value) : [];
}

/** A setting that is a list, or a text with one item a line. */
export function linesOf(value: unknown): string[] {
  const items = Array.isArray(value) ? value : typeof value === "string" ? value.split("\n") : [];
  return items.flatMap((item) => (typeof item === "string" && item.trim() ? [item.trim()] : []));
}

/** In the order in which pytest looks for them, each with the tables that it reads. */
const PYTEST_FILES: Record<string, string[][]> = {
  "pytest.toml": [["pytest"]],
  ".pytest.toml": [["pytest"]],
  "pytest.ini": [["pytest"]],
  ".pytest.ini": [["pytest"]],
  "pyproject.toml": [
    ["tool", "pytest", "ini_options"],
    ["tool", "pytest"],
  ],
  "tox.ini": [["pytest"]],
  "setup.cfg": [["tool:pytest"]],
};

export interface PytestConfig {
  settings: Table;
  /** The oldest major release of pytest that reads them. */
  needsPytest: number;
}

/** The settings that pytest finds when it is given these paths, or none. */
export function pytestConfig(tree: Tree, paths: readonly string[] = []): PytestConfig {
  const [first = ""] = paths;
  const shared = ["", ...ancestorsOf(first), first].filter((folder) => paths.every((path) => isWithin(path, folder)));
  const files = shared.reverse().flatMap((folder) => Object.keys(PYTEST_FILES).map((name) => posix.join(folder, name)));
  const found = files.map((file) => pytestConfigIn(tree, file)).find((config) => config !== undefined);
  return found ?? { settings: {}, needsPytest: 0 };
}

export function pytestConfigIn(tree: Tree, path: string): PytestConfig | undefined {
  const name = posix.basename(path);
  for (const keys of Object.hasOwn(PYTEST_FILES, name) ? (PYTEST_FILES[name] ?? []) : []) {
    const settings = tableAt(readConfig(tree, path), ...keys);
    if (Object.keys(settings).length === 0) continue;
    const native = name.endsWith(".toml") && keys.at(-1) === "pytest";
    return { settings, needsPytest: Math.max(native ? 9 : 0, Number.parseInt(String(settings.minversion), 10) || 0) };
  }
  return undefined;
}

/** Python's dialect, in which an indented line continues a value. */
function parseIni(text: string): Table {
  const sections: Record<string, Record<string, string>> = Object.create(null);
  let section: Record<string, string> = {};
  let key = "";
  for (const line of text.split("\n").filter((each) => !/^\s*([#;]|$)/.test(each))) {
    const header = /^\[(.*)\]/.exec(line)?.[1];
    const pair = /^([^\s=:][^=:]*)[=:](.*)/.exec(line);
    if (header !== undefined) {
      section = Object.create(null);
      sections[header] = section;
    } else if (pair) {
      key = (pair[1] as string).trim();
      section[key] = (pair[2] as string).trim();
    } else if (key in section) section[key] += `\n${line.trim()}`;
  }
  return sections;
}
