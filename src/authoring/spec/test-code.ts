import { posix } from "node:path";
import { languageOf } from "../../language/index.js";
import type { Definition } from "../../language/language.js";
import { ancestorsOf, isWithin, type Tree } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import type { Reach } from "../project/reach.js";
import type { Layout } from "./manual.js";
import { indentOf } from "./sections.js";
import { identifiersIn, lastName, ownerOf } from "./words.js";

export interface TestCode {
  file: string;
  /** Its function's name, or its title. */
  name: string;
  /** Its own text, decorators included. */
  own: string;
  /** The text of the helpers and constants of its file that it names, and of its class's set-up. */
  helpers: string;
  /** The text of the shared fixtures that it names. */
  fixtures: string;
  /** The names that those files of the suite define. */
  defined: ReadonlySet<string>;
}

interface Piece {
  symbol: string;
  text: string;
}

const SET_UP = /^(setUp|setup_method|setup|setUpClass|setup_class)$/;

/** Finds each test's code by its id. A test that isn't found stands for all of its file, or is left out if it has none. */
export async function readTests(
  tree: Tree,
  project: Layout,
  ids: Iterable<string>,
  reach: Reach | undefined,
): Promise<Map<string, TestCode>> {
  const suite = [...tree.keys()].filter((path) => project.isTest(path) && languageOf(path)).sort();
  const read = new Map<string, Piece[]>();
  const piecesOf = async (file: string): Promise<Piece[]> => {
    if (!read.has(file)) read.set(file, await piecesIn(tree, file));
    return read.get(file) as Piece[];
  };

  async function find(place: string, names: string[], definedIn: string | undefined): Promise<TestCode | undefined> {
    const within = suite.filter((path) => isWithin(path, place));
    const symbol = names.join(".");
    const title = (names.at(-1) ?? place).split(" > ").at(-1) as string;
    for (const file of definedIn ? [definedIn] : within.length > 0 ? within : suite) {
      const pieces = await piecesOf(file);
      const piece =
        pieces.find((each) => each.symbol === symbol || each.symbol === title.split("/")[0]) ??
        pieces.find((each) => lastName(each.symbol) === title);
      const own = piece?.text ?? blockWithTitle(textOf(tree, file), title);
      if (own === undefined) continue;
      const near = place === file ? pieces : [...pieces, ...(await piecesOf(place))];
      const shared: Piece[] = [];
      for (const folder of ["", ...ancestorsOf(file)])
        shared.push(...(await piecesOf(posix.join(folder, "conftest.py"))));
      const helpers = helpersOf(own, near, [ownerOf(symbol), ownerOf(piece?.symbol ?? "")]);
      const defined = new Set([...near, ...shared].map((each) => lastName(each.symbol)));
      return { file, name: title, own, helpers, fixtures: helpersOf(own, shared, []), defined };
    }
    if (!tree.has(place)) return undefined;
    return { file: place, name: "", own: textOf(tree, place), helpers: "", fixtures: "", defined: new Set() };
  }

  const byFunction = new Map<string, TestCode | undefined>();
  const found = new Map<string, TestCode>();
  for (const id of ids) {
    const key = id.replace(/(?<=\.py::[\w:]+)\[.*$/s, "");
    const [place = "", ...names] = key.split("::");
    if (!byFunction.has(key)) byFunction.set(key, await find(place, names, reach?.get(id)?.definition?.file));
    const code = byFunction.get(key);
    if (code) found.set(id, code);
  }
  return found;
}

async function piecesIn(tree: Tree, file: string): Promise<Piece[]> {
  const content = tree.get(file);
  const outline = content && (await languageOf(file)?.outline(content));
  const lines = textOf(tree, file).split("\n");
  const text = ({ spans }: Definition) => spans.map((span) => lines.slice(span.startLine - 1, span.endLine).join("\n"));
  return [...(outline?.definitions ?? [])].flatMap(([symbol, definition]) =>
    definition.local || definition.kind === "module" ? [] : { symbol, text: text(definition).join("\n") },
  );
}

/** The call that holds a quoted title, up to the line that is indented as its first is. */
function blockWithTitle(text: string, title: string): string | undefined {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => [...`"'\``].some((quote) => line.includes(quote + title + quote)));
  if (start < 0) return undefined;
  const indent = indentOf(lines[start] as string);
  const end = lines.findIndex((line, at) => at > start && line.trim() !== "" && indentOf(line) <= indent);
  return lines.slice(start, end < 0 ? undefined : end + 1).join("\n");
}

function helpersOf(own: string, pieces: readonly Piece[], classes: readonly string[]): string {
  const inScope = pieces.filter(
    ({ symbol, text }) =>
      !text.includes(own) && !classes.includes(symbol) && ["", ...classes].includes(ownerOf(symbol)),
  );
  const used = new Set(inScope.filter(({ symbol }) => SET_UP.test(lastName(symbol))));
  for (let round = 0; round < 2; round++) {
    const names = new Set(identifiersIn([own, ...[...used].map(({ text }) => text)].join("\n")));
    for (const piece of inScope) if (names.has(lastName(piece.symbol))) used.add(piece);
  }
  return [...used].map(({ text }) => text).join("\n");
}
