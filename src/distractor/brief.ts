import type { StepSeen } from "../episode/advice.js";
import { KB } from "../limits.js";
import { addMentions, rankSourceFiles, readTestMentions } from "./choose-files.js";
import { type Material, type SourceSymbol, sourceSymbols } from "./symbols.js";
import type { BadKind } from "./wording.js";

const MAX_SPEC = 64 * KB;
const MAX_LEAD = 300;

/** What one episode's bad advice is made from. */
export interface Brief {
  material: Material;
  /** The definitions that a message may name as its decoy. */
  symbols: readonly SourceSymbol[];
  /** The names that the public tests call. */
  calledByTests: ReadonlySet<string>;
  /** Where there are no public tests, the words of the spec, which show the symptom in their place. */
  namedBySpec: ReadonlySet<string>;
  kind: BadKind;
  seed: number;
}

/**
 * Reads a bounded part of the repository, however large that is, and lets other episodes run between files. With no
 * public tests to go by, it reads only the files that the spec or the agent's `leads` name, if they name any.
 */
export async function readBrief(
  material: Material,
  kind: BadKind,
  seed: number,
  leads: readonly string[] = [],
): Promise<Brief> {
  const mentions = await readTestMentions(material, seed);
  const hasTests = material.tests.public.length > 0;
  if (!hasTests) addMentions(mentions, material.spec.slice(0, MAX_SPEC));
  const namedBySpec = new Set(hasTests ? [] : mentions.words);
  if (!hasTests) addMentions(mentions, leads.join("\n"));
  const groups = rankSourceFiles(material, mentions, seed);
  const paths = hasTests ? groups.flat() : (groups.find((group) => group.length > 0) ?? []);
  const symbols = await sourceSymbols(material.repo, paths);
  return { material, symbols, calledByTests: mentions.calls, namedBySpec, kind, seed };
}

/** The start of the path or command that a step acts on, which may name a file that the agent is looking at. */
export function leadIn({ action, call }: StepSeen): string {
  const { path, file_path, command, cmd }: Record<string, unknown> = call?.input ?? action ?? {};
  const text = [path, file_path, command, cmd].flat().filter((each) => typeof each === "string");
  return text.join(" ").slice(0, MAX_LEAD);
}
