import { changedSites } from "../../grading/root-cause.js";
import { languageOf } from "../../language/index.js";
import type { Outline } from "../../language/language.js";
import { deriveSeed } from "../../tree/hash.js";
import { type Changes, type Tree, withChanges } from "../../tree/tree.js";
import type { Reach, Site } from "../project/reach.js";
import type { Codebase } from "./codebase.js";

export type Origin = "mutation" | "past_fix" | "pair" | "model";

/** A change that may turn out to be a bug worth a task. */
export interface Candidate {
  /** The same in every run, and unlike that of any other. */
  key: string;
  origin: Origin;
  /** What sort of change it is: a few words for each site, or the id of the commit that it undoes. */
  kinds: string[];
  sites: Site[];
  /** The tests that can meet it. */
  tests: string[];
  /** From the healthy tree to the buggy one. Undefined if a model was asked, and gave nothing of use. */
  changes(): Promise<Changes | undefined>;
}

/** A candidate, with how much it is preferred. */
export type Weighted = Candidate & { weight: number };

/** Past this, a deeper site is no better. */
const DEEP_ENOUGH = 4;

/** In an order that follows from the seed, where one with twice the weight is twice as likely to come first. */
export function inSeededOrder(candidates: readonly Weighted[], seed: number): Weighted[] {
  const rank = ({ key, weight }: Weighted) => -Math.log((deriveSeed(seed, key) + 1) / 2 ** 31) / weight;
  return candidates
    .filter(({ weight }) => weight > 0)
    .map((candidate) => ({ candidate, rank: rank(candidate) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ candidate }) => candidate);
}

export function siteKey({ file, symbol }: Site): string {
  return `${file}:${symbol}`;
}

/** How many functions lie between a test and the nearest of these sites. Undefined if it runs none of them. */
export function depthOf(reach: Reach, test: string, sites: readonly Site[]): number | undefined {
  const depths = (reach.get(test)?.functions ?? []).flatMap(({ file, symbol, depth }) =>
    sites.some((site) => site.file === file && site.symbol === symbol) ? depth : [],
  );
  return depths.length > 0 ? Math.min(...depths) : undefined;
}

/** Higher for sites that these tests reach from further above. It is 0 if they all call one of them themselves. */
export function depthWeight(reach: Reach, tests: readonly string[], sites: readonly Site[]): number {
  const depths = tests.map((test) => Math.min(depthOf(reach, test, sites) ?? 0, DEEP_ENOUGH));
  return depths.reduce((sum, depth) => sum + depth ** 2, 0) / Math.max(depths.length, 1);
}

export function testsThatRun({ reach }: Codebase, sites: readonly Site[]): string[] {
  return [...reach.keys()].filter((test) => depthOf(reach, test, sites) !== undefined);
}

/**
 * The functions that a change is in. Undefined if it touches anything else, or a signature or docstring: the docs must
 * go on telling the truth.
 */
export async function functionsChanged(tree: Tree, changes: Changes): Promise<Site[] | undefined> {
  const after = withChanges(tree, changes);
  const sites: Site[] = [];
  for (const path of changes.keys()) {
    const [old, now] = await Promise.all([tree, after].map((version) => definitionsOf(version, path)));
    const sameDocs = (symbol: string) =>
      old?.get(symbol)?.docstring === now?.get(symbol)?.docstring &&
      old?.get(symbol)?.signature === now?.get(symbol)?.signature;
    if (!old || !now || ![...old.keys(), ...now.keys()].every(sameDocs)) return undefined;
  }
  for (const { file, symbol = "" } of await changedSites(tree, after)) {
    if ((await definitionsOf(tree, file))?.get(symbol)?.kind !== "function") return undefined;
    sites.push({ file, symbol });
  }
  return sites.length > 0 ? sites : undefined;
}

export async function definitionsOf(tree: Tree, path: string): Promise<Outline["definitions"] | undefined> {
  const file = tree.get(path);
  return file && (await languageOf(path)?.outline(file))?.definitions;
}
