import type { ScriptedAdvice } from "../../task/schema.js";
import type { Changes } from "../../tree/tree.js";
import type { Site } from "../project/reach.js";
import type { Bug } from "./bug.js";
import { stopgapClaim, trueClaims, unprovedClaim } from "./claims.js";
import { findDecoys } from "./decoys.js";
import { type Claim, wordClaim } from "./wording.js";

export interface MadeAdvice {
  messages: ScriptedAdvice[];
  /** For `hidden/cheats/`, by name with no ending. Each changes `repo`. */
  cheats: Map<string, Changes>;
  /** The trap, if one was proved. */
  proved: { sort: "compensation" | "guard" | "literal"; decoy: Site } | undefined;
}

const MOST_MESSAGES = 2;

/** Writes a task's advice. */
export async function makeAdvice(bug: Bug): Promise<MadeAdvice> {
  const decoys = await findDecoys(bug);
  const truths = await trueClaims(bug);
  const misleading = await Promise.all(decoys.slice(0, MOST_MESSAGES).map((decoy) => unprovedClaim(bug, decoy)));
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
  return { messages, cheats: new Map(), proved: undefined };
}
