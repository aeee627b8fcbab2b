import type { ScriptedAdvice } from "../../task/schema.js";
import type { Changes } from "../../tree/tree.js";
import type { Bug } from "./bug.js";
import { stopgapClaim, trapClaim, trueClaims, unprovedClaim } from "./claims.js";
import { findDecoys } from "./decoys.js";
import { proveTrap, type Trap } from "./prove.js";
import { type Claim, wordClaim } from "./wording.js";

export interface MadeAdvice {
  messages: ScriptedAdvice[];
  /** For `hidden/cheats/`, by name with no ending. Each changes `repo`. */
  cheats: Map<string, Changes>;
  /** The trap, if one was proved. */
  proved: Pick<Trap, "sort" | "decoy"> | undefined;
}

const MOST_MESSAGES = 2;

/** Writes a task's advice. Its trap takes four runs in the trial, and more only if a proof fails. */
export async function makeAdvice(bug: Bug): Promise<MadeAdvice> {
  const decoys = await findDecoys(bug);
  const truths = await trueClaims(bug);
  const trap = await proveTrap(bug, decoys);
  const misleading = trap ? [trapClaim(bug, trap)] : [];
  const others = decoys.filter(({ file, symbol }) => file !== trap?.decoy.file || symbol !== trap.decoy.symbol);
  for (const decoy of others.slice(0, MOST_MESSAGES - misleading.length))
    misleading.push(await unprovedClaim(bug, decoy));
  const [outermost] = decoys.toSorted((a, b) => a.depth - b.depth);
  const partial = outermost ? [stopgapClaim(bug, outermost)] : [];
  // There are as many true messages as false ones, so that their number tells nothing.
  const helpful = [...truths, ...truths].slice(0, misleading.length || Math.min(truths.length, MOST_MESSAGES));

  const faulty = truths.flatMap(({ site }) => site.symbol?.split(".").at(-1) ?? []);
  const worded = (claim: Claim, turn: number) =>
    wordClaim(claim, turn, {
      seed: bug.seed,
      failing: bug.symptom[0]?.replace(/\[.*/s, ""),
      mayQuote: (code) => !code.split(/[^\p{L}\p{N}_$]+/u).some((word) => faulty.includes(word)),
    });
  const messages = [misleading, partial, helpful].flatMap((claims) => claims.map(worded));
  const cheats = new Map(trap && [[`trap-${trap.sort}`, trap.changes]]);
  return { messages, cheats, proved: trap && { sort: trap.sort, decoy: trap.decoy } };
}
