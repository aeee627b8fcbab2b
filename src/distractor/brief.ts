import { rankSourceFiles, readTestMentions } from "./choose-files.js";
import { type Material, type SourceSymbol, sourceSymbols } from "./symbols.js";
import type { BadKind } from "./wording.js";

/** What one episode's bad advice is made from. */
export interface Brief {
  material: Material;
  /** The definitions that a message may name as its decoy. */
  symbols: readonly SourceSymbol[];
  /** The names that the public tests call. */
  calledByTests: ReadonlySet<string>;
  kind: BadKind;
  seed: number;
}

/** Reads a bounded part of the repository, however large that is, and lets other episodes run between files. */
export async function readBrief(material: Material, kind: BadKind, seed: number): Promise<Brief> {
  const mentions = await readTestMentions(material, seed);
  const symbols = await sourceSymbols(material.repo, rankSourceFiles(material, mentions, seed));
  return { material, symbols, calledByTests: mentions.calls, kind, seed };
}
