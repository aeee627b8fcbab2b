import { posix } from "node:path";
import { argumentsOf, descendants, field, type Node, nodesOfType } from "../../../language/python/syntax/node.js";
import { parsePython } from "../../../language/python/syntax/parse.js";
import type { Tree } from "../../../tree/tree.js";
import { folderOf, textOf } from "../paths.js";
import { linesOf, readConfig, type Table, tableAt } from "./config.js";
import { normalName, parseRequirement, type Requirement } from "./requirement.js";

/** What a project says that it is and needs. */
export interface Declared {
  name: string | undefined;
  version: string | undefined;
  /** The oldest release of Python that it allows, such as 3.9. */
  python: string | undefined;
  runtime: Requirement[];
  /** Under a name that means tests. */
  testing: Requirement[];
  /** Other extras, and lists for development. */
  optional: Requirement[];
}

/** Lines of requirements under a name: `RUNTIME`, or that of an extra, a group or a file. */
type Group = [name: string, lines: string[]];

const RUNTIME = "";
const REQUIREMENTS_FILE = /^((tests?|ci)\/)?([^/]*requirements[^/]*|requirements\/[^/]*)\.(txt|in)$/i;
/** A list of the oldest versions that the project allows, for one job of its CI. They would clash with its other pins. */
const OLDEST_VERSIONS = /(^|[^a-z])(min(imal|imum|deps|versions?)?|lowest|oldest)([^a-z]|$)/i;

/** Reads pyproject.toml, setup.cfg, setup.py, tox.ini and requirements files. setup.py is parsed, never run. */
export async function readDeclared(tree: Tree): Promise<Declared> {
  const pyproject = readConfig(tree, "pyproject.toml");
  const [project, poetry] = [tableAt(pyproject, "project"), tableAt(pyproject, "tool", "poetry")];
  const cfg = readConfig(tree, "setup.cfg");
  const setup = await readSetup(tree);
  const options = [tableAt(cfg, "options"), setup];
  const tox = {
    ...tableAt(pyproject, "tool", "tox", "env_run_base"),
    ...tableAt(readConfig(tree, "tox.ini"), "testenv"),
  };
  const named = (table: Table): Group[] => Object.entries(table).map(([name, lines]) => [name, linesOf(lines)]);
  const files = [...tree.keys()].filter((path) => REQUIREMENTS_FILE.test(path));

  const groups: Group[] = [
    [RUNTIME, linesOf(project.dependencies)],
    [RUNTIME, poetryLines(tableAt(poetry, "dependencies"))],
    ...options.map((each): Group => [RUNTIME, linesOf(each.install_requires)]),
    ...options.map((each): Group => ["tests", linesOf(each.tests_require)]),
    ["tests", linesOf(tox.deps)],
    ["dev", poetryLines(tableAt(poetry, "dev-dependencies"))],
    ...named(tableAt(project, "optional-dependencies")),
    ...named(tableAt(pyproject, "dependency-groups")),
    ...named(tableAt(cfg, "options.extras_require")),
    ...named(tableAt(setup, "extras_require")),
    ...Object.keys(tableAt(poetry, "group")).map(
      (name): Group => [name, poetryLines(tableAt(poetry, "group", name, "dependencies"))],
    ),
    ...files.map((path): Group => [path, [`-r ${path}`]]),
  ];
  // With nothing else to say what the code needs, requirements.txt does.
  if (!groups.some(([name, lines]) => name === RUNTIME && lines.length > 0) && project.dependencies === undefined) {
    groups.push(["tests", ["-r requirements.txt"]]);
  }

  const toxUses = [tox.extras, tox.dependency_groups].flatMap(linesOf).flatMap((line) => line.split(/\s*,\s*/));
  const isForTests = (name: string) => toxUses.includes(name) || /(^|[^a-z])test(s|ing)?([^a-z]|$)/i.test(name);
  const requirements = (wanted: (name: string) => boolean) =>
    groups
      .flatMap(([name, lines]) =>
        wanted(name) && !OLDEST_VERSIONS.test(name) ? withIncludes(tree, lines, "", new Set()) : [],
      )
      .flatMap((line) => parseRequirement(line) ?? []);
  const first = (key: string, form: RegExp) =>
    [project, poetry, tableAt(cfg, "metadata"), setup]
      .flatMap((each) => linesOf(each[key]))
      .find((it) => form.test(it));
  const name = first("name", /^[a-z\d][\w.-]*$/i);
  const pythons = [
    project["requires-python"],
    tableAt(poetry, "dependencies").python,
    ...options.map((each) => each.python_requires),
  ];
  return {
    name: name && normalName(name),
    version: first("version", /^\d[\w.+]*$/),
    python: pythons.flatMap(linesOf).flatMap((each) => /(?:>=|\^|~=)\s*(3\.\d+)/.exec(each)?.[1] ?? [])[0],
    runtime: requirements((each) => each === RUNTIME),
    testing: requirements(isForTests),
    optional: requirements((each) => each !== RUNTIME && !isForTests(each)),
  };
}

function withIncludes(tree: Tree, lines: readonly string[], folder: string, seen: Set<string>): string[] {
  return lines.flatMap((line) => {
    const included = /^(?:-r|--requirement)[ =]*(?:\{tox(?:inidir|_root)\}\/)?(\S+)/.exec(line)?.[1];
    if (!included) return [line];
    const path = posix.join(folder, included);
    return seen.has(path) ? [] : withIncludes(tree, directLines(textOf(tree, path)), folderOf(path), seen.add(path));
  });
}

/** A compiled file also lists what its packages need, tools' packages included, and says so after each. */
function directLines(text: string): string[] {
  const isIndirect = (entry: string) =>
    /# via\b/.test(entry) && !/# via\b.*(\s-r\s|\(\S+\.(py|toml|cfg)\))/s.test(entry);
  return text.split(/\n(?=\S)/).flatMap((entry) => (isIndirect(entry) ? [] : linesOf(entry)));
}

/** Of Poetry's own notation for versions, the lower bound is kept. */
function poetryLines(table: Table): string[] {
  return Object.entries(table).flatMap(([name, value]) => {
    const { version = value, optional, git, path, url } = tableAt(value);
    if (name === "python" || optional || git || path || url) return [];
    const least = /^(?:[\^~]|>=)?\s*(\d[\d.]*\d|\d)/.exec(String(version))?.[1];
    return [least ? `${name}>=${least}` : name];
  });
}

/** The arguments of the call to `setup`, as far as they are literals or names given to literals. */
async function readSetup(tree: Tree): Promise<Table> {
  const file = tree.get("setup.py");
  const root = file && (await parsePython(file));
  if (!root) return {};
  const assignments = nodesOfType(root, "assignment");
  const follow = (node: Node | undefined): Node | undefined =>
    node?.type === "identifier"
      ? field(
          assignments.find((each) => field(each, "left")?.value === node.value),
          "right",
        )
      : node;
  // Calls are not entered: the strings in `open("requirements.txt").split("x")` name no package.
  const literals = (node: Node | undefined) =>
    node?.type === "call" ? [] : descendants(node, (each) => ["list", "tuple", "binary_operator"].includes(each.type));
  const strings = (node: Node | undefined): string[] =>
    literals(node)
      .flatMap((each) => (each.type === "identifier" ? literals(follow(each)) : [each]))
      .flatMap((each) => (each.type === "string" ? linesOf(each.value) : []));
  const read = (node: Node | undefined): unknown => {
    const value = follow(node);
    if (value?.type !== "dictionary") return strings(node);
    return Object.fromEntries(value.children.map((pair) => [field(pair, "key")?.value, strings(field(pair, "value"))]));
  };
  const call = nodesOfType(root, "call").find((each) => /(^|\.)setup$/.test(field(each, "function")?.text ?? ""));
  return Object.fromEntries(argumentsOf(call).map((each) => [field(each, "name")?.value, read(field(each, "value"))]));
}
