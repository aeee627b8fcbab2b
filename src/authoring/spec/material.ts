import { compareText } from "../../collections.js";
import { hashOf } from "../../language/hash.js";
import type { Tree } from "../../tree/tree.js";
import type { Project } from "../project/ecosystem.js";
import type { Reach } from "../project/reach.js";
import { type Entry, type Layout, type Manual, type Passage, readManual } from "./manual.js";
import { readTests } from "./test-code.js";
import { isReferenceOf, type Usage, usageOf } from "./usage.js";
import { lastName, ownerOf, wordsIn } from "./words.js";

/** All that a spec is drafted from. The fix, and a commit's message and docs, have no place in it. */
export interface Sources {
  /** The project's name, for the heading. */
  repository: string;
  project: Layout & Pick<Project, "importClosure">;
  /** The tree that the agent sees. Nothing else is quoted. */
  tree: Tree;
  /** The deciding tests, and a tree that holds them. */
  tests: { ids: readonly string[]; tree: Tree };
  /** The faulty definitions. They serve only to keep the spec from singling them out. */
  sites: readonly { file: string; symbol?: string | undefined }[];
  reach: Reach | undefined;
}

/** The part of a project's docs that bears on some tests. */
export interface Material {
  usages: Usage[];
  /** The public definitions at stake, by name. */
  subjects: Entry[];
  options: string[];
  /** Best first. */
  passages: Passage[];
  /** How much a text bears on the tests. */
  relevance(text: string): number;
}

const MOST_SUBJECTS = 8;
/** A faulty definition that the tests call is named as one of at least so many. */
const LEAST_AROUND_FAULT = 4;
const MOST_PASSAGES = 14;

export async function chooseMaterial({ project, tree, tests, sites, reach }: Sources): Promise<Material> {
  const codes = await readTests(tests.tree, project, tests.ids, reach);
  const files = [...new Set([...codes.values()].map(({ file }) => file))];
  const imported = [...project.importClosure(tests.tree, files)].filter((path) => project.isSourceCode(path));
  const manual = await readManual(tree, project, reach || imported.length === 0 ? undefined : imported);
  const byCode = new Map([...codes].map(([id, code]) => [code, id]));
  const usages = [...byCode].map(([code, id]) => usageOf(manual, code, reach?.get(id)?.functions));
  return materialFor(manual, usages, sites);
}

export function materialFor(manual: Manual, usages: Usage[], sites: Sources["sites"]): Material {
  const weights = weigh(manual, usages);
  const sum = (words: Iterable<string>) =>
    [...new Set(words)].reduce((total, word) => total + (weights.get(word) ?? 0), 0);
  const used = subjectsOf(manual, usages, sum);
  const isFaulty = ({ file, symbol }: Entry) =>
    sites.some((site) => site.file === file && `${site.symbol}.`.startsWith(`${symbol}.`));
  const faulty = used.find((entry) => entry.kind === "function" && isFaulty(entry));
  const subjects = faulty ? [...used, ...neighboursOf(manual, faulty, used)] : used;

  const score = (passage: Passage): number => {
    const isReference = subjects.some(
      ({ symbol }) => isReferenceOf(passage, symbol) || isReferenceOf(passage, ownerOf(symbol)),
    );
    // The docstring of a definition that the tests don't name would show what they run below the surface.
    if (!isReference && passage.kind === "docstring" && passage.describes) return 0;
    const isAbout = subjects.some(({ file, symbol }) => passage.names.has(lastName(symbol)) || passage.file === file);
    const match = sum(passage.words) / Math.log(20 + passage.words.size) + sum(wordsIn(passage.title)) / 3;
    return isReference ? 1000 + match : isAbout ? match : match / 3;
  };
  const passages = manual.passages
    .map((passage) => ({ passage, score: passage.paragraphs.length > 0 ? score(passage) : 0 }))
    .filter((each) => each.score > 0)
    .sort((a, b) => b.score - a.score);
  const references = passages.filter((each) => each.score >= 1000);
  const others = passages.filter((each) => each.score < 1000);
  const near = others.filter((each) => each.score >= (others[0]?.score ?? 0) / 2);
  return {
    usages,
    subjects: subjects.sort((a, b) => compareText(a.symbol, b.symbol)),
    options: [...new Set(usages.flatMap(({ options }) => options))].filter((name) => manual.names.has(name)).sort(),
    passages: [...references, ...near.slice(0, Math.max(4, MOST_PASSAGES - references.length))].map(
      (each) => each.passage,
    ),
    relevance: (text) => sum(wordsIn(text)),
  };
}

/** A word weighs more the more of the tests use it, and the fewer of the passages do. */
function weigh(manual: Manual, usages: readonly Usage[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { topic, options, values, entries } of usages) {
    const names = [...options, ...values, ...entries.map(({ symbol }) => lastName(symbol))];
    for (const word of [...topic, ...topic, ...new Set(wordsIn(names.join(" ")))]) {
      weights.set(word, (weights.get(word) ?? 0) + manual.rarity(word) / usages.length);
    }
  }
  return weights;
}

function subjectsOf(manual: Manual, usages: readonly Usage[], weightOf: (words: string[]) => number): Entry[] {
  const used = new Set(usages.flatMap(({ entries }) => entries).map((entry) => documentedOwner(manual, entry)));
  const weight = ({ symbol }: Entry) => weightOf(wordsIn(lastName(symbol)));
  return [...used]
    .filter((entry) => entry !== undefined)
    .sort((a, b) => weight(b) - weight(a) || compareText(a.symbol, b.symbol))
    .slice(0, MOST_SUBJECTS);
}

/** A special method, or one that the docs pass over, is spoken of as its class. */
function documentedOwner(manual: Manual, entry: Entry): Entry | undefined {
  if (entry.isDocumented && !/\.__\w+__$/.test(entry.symbol)) return entry;
  const owner = ownerOf(entry.symbol);
  return manual.entries
    .get(lastName(owner))
    ?.find((each) => each.symbol === owner && each.file === entry.file && each.isDocumented);
}

/** Documented functions beside a faulty one. Their order is by a hash, so that its place among them tells nothing. */
function neighboursOf(manual: Manual, faulty: Entry, used: readonly Entry[]): Entry[] {
  const distance = ({ file, symbol }: Entry) =>
    Number(file !== faulty.file) * 2 + Number(ownerOf(symbol) !== ownerOf(faulty.symbol));
  const order = ({ symbol }: Entry) => hashOf([faulty.symbol, symbol]);
  return [...manual.entries.values()]
    .flat()
    .filter((entry) => entry.kind === "function" && documentedOwner(manual, entry) === entry && !used.includes(entry))
    .sort((a, b) => distance(a) - distance(b) || order(a) - order(b))
    .slice(0, Math.max(0, LEAST_AROUND_FAULT - used.filter(({ kind }) => kind === "function").length));
}
