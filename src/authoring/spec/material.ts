import { compareText } from "../../collections.js";
import type { Tree } from "../../tree/tree.js";
import type { Project } from "../project/ecosystem.js";
import type { Reach } from "../project/reach.js";
import { type Entry, type Layout, type Manual, type Passage, readManual } from "./manual.js";
import { neighboursOfFault, subjectsOf } from "./subjects.js";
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

const MOST_OTHERS = 7;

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
  const used = subjectsOf(manual, usages);
  const neighbours = neighboursOfFault(manual, used, sites);
  const subjects = [...used, ...neighbours].sort((a, b) => compareText(a.symbol, b.symbol));
  const weights = weigh(manual, usages, neighbours);
  const sum = (words: Iterable<string>) =>
    [...new Set(words)].reduce((total, word) => total + (weights.get(word) ?? 0), 0);
  // Beside neighbours that the tests don't call, the options would tell which function they do.
  const options = neighbours.length > 0 ? [] : usages.flatMap((usage) => usage.options);
  return {
    usages,
    subjects,
    options: [...new Set(options)].filter((name) => manual.names.has(name)).sort(),
    passages: passagesOn(manual, subjects, usages, sum),
    relevance: (text) => sum(wordsIn(text)),
  };
}

/** A word weighs more the more of the tests use it, and the fewer of the passages do. */
function weigh(manual: Manual, usages: readonly Usage[], neighbours: readonly Entry[]): Map<string, number> {
  const weights = new Map<string, number>();
  for (const { topic, options, values, entries } of usages) {
    const names = [...options, ...values, ...[...entries, ...neighbours].map(({ symbol }) => lastName(symbol))];
    for (const word of [...topic, ...topic, ...new Set(wordsIn(names.join(" ")))]) {
      weights.set(word, (weights.get(word) ?? 0) + manual.rarity(word) / usages.length);
    }
  }
  return weights;
}

/** The references of the subjects and of the settings that the tests use, with the best other sections among them. */
function passagesOn(
  manual: Manual,
  subjects: readonly Entry[],
  usages: readonly Usage[],
  weightOf: (words: Iterable<string>) => number,
): Passage[] {
  const settings = usages.flatMap(({ values }) => values.filter((value) => value.includes("_")));
  const names = [...subjects.map(({ symbol }) => symbol), ...settings];
  const owners = subjects.map(({ symbol }) => ownerOf(symbol));
  const match = ({ words, title }: Passage) =>
    weightOf(words) / Math.log(20 + words.size) + weightOf(wordsIn(title)) / 3;
  const distinct = new Map(manual.passages.map((each) => [`${each.title}\n${each.paragraphs[0]}`, each]));
  const ranked = [...distinct.values()]
    .filter(({ paragraphs }) => paragraphs.length > 0)
    .map((passage) => ({ passage, score: match(passage) }))
    .sort((a, b) => b.score - a.score);

  const references = ranked.filter(({ passage }) => names.some((name) => isReferenceOf(passage, name)));
  // The reference of a definition that the tests don't name could show what they run below the surface.
  const isAbout = (passage: Passage) =>
    passage.describes
      ? owners.some((owner) => isReferenceOf(passage, owner))
      : subjects.length === 0 ||
        weightOf(wordsIn(passage.title)) > 0 ||
        subjects.some(({ file, symbol }) => passage.file === file || passage.names.has(lastName(symbol))) ||
        usages.some(({ options, values }) => [...options, ...values].some((name) => passage.names.has(name)));
  const about = ranked.filter((each) => each.score > 0 && !references.includes(each) && isAbout(each.passage));
  const others = about.filter(({ score }) => score >= (about[0]?.score ?? 0) / 3).slice(0, MOST_OTHERS);
  return [...references.slice(0, 4), ...others.slice(0, 2), ...references.slice(4), ...others.slice(2)].map(
    ({ passage }) => passage,
  );
}
