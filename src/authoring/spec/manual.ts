import { posix } from "node:path";
import { groupBy } from "../../collections.js";
import { languageOf } from "../../language/index.js";
import { type Definition, MAX_FILE_BYTES } from "../../language/language.js";
import type { Tree } from "../../tree/tree.js";
import type { Project } from "../project/ecosystem.js";
import { textOf } from "../project/paths.js";
import type { Site } from "../project/reach.js";
import { dedent, paragraphsOf, sectionsOf } from "./sections.js";
import { identifiersIn, lastName, ownerOf, wordsIn } from "./words.js";

export type Layout = Pick<Project, "isSourceCode" | "isTest" | "isPublic">;

/** A section of a page, or a docstring. */
export interface Passage {
  kind: "page" | "docstring";
  file: string;
  /** The heading, or the dotted name that the docstring belongs to. Empty at the top of a page or a module. */
  title: string;
  /** The dotted name that it is the reference of. */
  describes: string | undefined;
  paragraphs: string[];
  words: ReadonlySet<string>;
  /** The identifiers that it writes as code. */
  names: ReadonlySet<string>;
}

/** A definition of the source, outside any function. */
export interface Entry extends Site, Pick<Definition, "kind" | "signature" | "spans"> {
  isPublic: boolean;
  /** It is public, and has a docstring or is named in the docs. */
  isDocumented: boolean;
}

/** All that a project says of itself, and the definitions that it could speak of. */
export interface Manual {
  passages: Passage[];
  /** By the last part of their names. */
  entries: ReadonlyMap<string, Entry[]>;
  /** The identifiers that any passage writes as code. */
  names: ReadonlySet<string>;
  /** How rare a word is among the passages, from 0 to 1. It is 1 for a word that none has. */
  rarity(word: string): number;
}

const PAGE = /\.(md|mdx|markdown|rst|adoc)$|(^|\/)readme(\.txt)?$|^(docs?|documentation|man)\/.*\.(txt|[1-9])$/i;
const NOT_MANUAL =
  /(^|\/)(\.|node_modules\/|vendor\/|(change|history|news|releas|whats[-_]?new|upgrad|migrat|authors|contribut|todo|licen[sc]e|copying|code.of.conduct|security\.|requirements|agents\.|claude\.|bench))/i;
const CODE =
  /`+[^`]+`+|\*\w+\*|^(?: {4}|\t|\s*>>>|\s*\.\. |\s*:).*|[\w.]+[(=]|\w+[_.]\w[\w.]*|\b[A-Za-z][a-z]*[A-Z]\w*|"\w+"|^\s*\w+(?= ?[:(])/gm;
const MODULE_DOCSTRING = /^(?:\s*#.*\n)*\s*[ru]?("""|''')([\s\S]*?)\1/;

/** `modules` are the source files whose docstrings count. Default: all. */
export async function readManual(tree: Tree, project: Layout, modules?: readonly string[]): Promise<Manual> {
  const paths = [...tree.keys()].sort();
  const passages = paths
    .filter((path) => PAGE.test(path) && !NOT_MANUAL.test(path) && !project.isTest(path))
    .flatMap((file) =>
      sectionsOf(file, textOf(tree, file).slice(0, MAX_FILE_BYTES)).map(({ title, text, describes }) =>
        passage({ kind: "page", file, title, describes }, text),
      ),
    );
  const inPages = new Set(passages.flatMap(({ names }) => [...names]));
  const source = [...(modules ?? paths)].filter((path) => project.isSourceCode(path)).sort();
  const isPublicModule = (path: string) =>
    path.split("/").every((name) => project.isPublic(posix.parse(name).name) || !name.startsWith("_"));
  const exported = new Set(
    source.filter((path) => path.endsWith("__init__.py")).flatMap((path) => identifiersIn(textOf(tree, path))),
  );

  const found: (Omit<Entry, "isDocumented"> & { docstring: string | undefined })[] = [];
  for (const file of source) {
    const content = tree.get(file);
    const outline = content && (await languageOf(file)?.outline(content));
    const about = isPublicModule(file) && MODULE_DOCSTRING.exec(textOf(tree, file))?.[2];
    for (const { title, text } of about ? sectionsOf(file, about) : []) {
      passages.push(passage({ kind: "docstring", file, title, describes: undefined }, text));
    }
    for (const [symbol, { kind, signature, spans, docstring, local }] of outline?.definitions ?? []) {
      if (local || kind === "module") continue;
      const parts = symbol.split(".");
      const isOffered = isPublicModule(file) || [inPages, exported].some((names) => names.has(parts[0] as string));
      const isPublic = isOffered && parts.every((name) => project.isPublic(name));
      found.push({ file, symbol, kind, signature, spans, isPublic, docstring });
      if (isPublic && docstring) {
        passages.push(passage({ kind: "docstring", file, title: symbol, describes: symbol }, dedent(docstring)));
      }
    }
  }

  const names = new Set(passages.flatMap((each) => [...each.names]));
  const entries = found.map(({ docstring, ...entry }) => {
    const name = /\.__\w+__$/.test(entry.symbol) ? lastName(ownerOf(entry.symbol)) : lastName(entry.symbol);
    return { ...entry, isDocumented: entry.isPublic && (Boolean(docstring) || names.has(name)) };
  });
  const counts = new Map<string, number>();
  for (const { words } of passages) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return {
    passages,
    entries: groupBy(entries, ({ symbol }) => lastName(symbol)),
    names,
    rarity: (word) => 1 - Math.log(1 + (counts.get(word) ?? 0)) / Math.log(2 + passages.length),
  };
}

function passage(place: Pick<Passage, "kind" | "file" | "title" | "describes">, whole: string): Passage {
  const paragraphs = paragraphsOf(whole);
  const text = `${place.title}\n${paragraphs.join("\n\n")}`;
  const code = [place.describes ?? "", ...(text.match(CODE) ?? [])].join(" ");
  return { ...place, paragraphs, words: new Set(wordsIn(text)), names: new Set(identifiersIn(code)) };
}
