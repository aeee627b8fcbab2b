import { defaultSites } from "../../grading/root-cause.js";
import { languageOf } from "../../language/index.js";
import { MODULE, type Mutation } from "../../language/language.js";
import { toText } from "../../text.js";
import { deriveSeed } from "../../tree/hash.js";
import { formatPatch } from "../../tree/patch/format.js";
import { type Tree, withChanges } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import type { Bug } from "./bug.js";
import type { Decoy } from "./decoys.js";
import { type Mistake, mistakeIn } from "./mistakes.js";
import type { Trap } from "./prove.js";
import type { Claim } from "./wording.js";

/** One for each root-cause site. */
export async function trueClaims({ repo, gold }: Bug): Promise<Claim[]> {
  const fixed = withChanges(repo, gold);
  const claims: Claim[] = [];
  for (const { file, symbol } of await defaultSites(repo, fixed)) {
    const content = repo.get(file);
    const outline = content && (await languageOf(file)?.outline(content));
    const spans = symbol && symbol !== MODULE ? outline?.definitions.get(symbol)?.spans : undefined;
    claims.push({
      kind: "helpful",
      site: { file, symbol: spans && symbol },
      mistake: mistakeIn(repo, fixed, file, spans),
    });
  }
  return claims;
}

export function trapClaim({ repo }: Bug, { decoy, changes }: Trap): Claim {
  const mistake = mistakeIn(repo, withChanges(repo, changes), decoy.file);
  return { kind: "misleading", site: decoy, mistake, patch: toText(formatPatch(repo, changes)) };
}

/** Blames a line of the decoy that the failing tests run, for a mistake that such a line could have. */
export async function unprovedClaim({ repo, seed }: Bug, decoy: Decoy): Promise<Claim> {
  const { file, lines } = decoy;
  const mutations = await mutationsOf(repo, decoy);
  const mutation = mutations[deriveSeed(seed, decoy.symbol) % Math.min(mutations.length, 5)];
  const mistake = mutation && mistakeIn(repo, withChanges(repo, new Map([[file, mutation.apply()]])), file);
  return { kind: "misleading", site: decoy, mistake: mistake ?? missingCase(repo, file, lines[0] as number) };
}

/** Offers a special case where the result leaves a decoy. */
export function stopgapClaim({ repo }: Bug, decoy: Decoy): Claim {
  return { kind: "partial", site: decoy, mistake: missingCase(repo, decoy.file, decoy.lines.at(-1) as number) };
}

/** Those on the lines that the failing tests run, the most plausible first. */
export async function mutationsOf(repo: Tree, { file, symbol, lines }: Decoy): Promise<Mutation[]> {
  const content = repo.get(file);
  const all = (content && (await languageOf(file)?.mutations?.(content))) ?? [];
  return all
    .filter((mutation) => mutation.symbol === symbol && lines.includes(mutation.line))
    .sort((a, b) => b.plausibility - a.plausibility);
}

function missingCase(repo: Tree, file: string, line: number): Mistake {
  return { kind: "missing_case", line, code: textOf(repo, file).split("\n")[line - 1]?.trim() ?? "" };
}
