import type { Advice } from "../episode/advice.js";
import type { ScriptedAdvice } from "../task/schema.js";
import { deriveSeed } from "../tree/hash.js";
import type { Message } from "./message.js";
import { MOST_MESSAGES, type Writer } from "./moments.js";
import { inSeededOrder } from "./scripted.js";

// In the mixed mode, only what a message says may show whether it is true: not its moment, its sender or its diff.

/** A person may pass on what a tool reports, but a tool's message can't be in a person's words. */
const PEOPLE = ["teammate", "maintainer"] as const;

/** Deals the script's triggers out among its messages. */
export function withShuffledTriggers(script: readonly ScriptedAdvice[], seed: number): ScriptedAdvice[] {
  const shuffled = inSeededOrder(script, deriveSeed(seed, "triggers"));
  return shuffled.map((message, at) => ({ ...message, after: (script[at] as ScriptedAdvice).after }));
}

/** Gives some of the turns of made-up advice to true messages. At least one turn stays false. */
export function withTrueTurns(write: Writer, helpful: readonly ScriptedAdvice[], seed: number): Writer {
  const told = inSeededOrder(helpful, seed).slice(0, MOST_MESSAGES - 1);
  const first = deriveSeed(seed, "true turn") % MOST_MESSAGES;
  return async (moment, step, turn) => {
    const scripted = told[(turn - first + MOST_MESSAGES) % MOST_MESSAGES];
    if (!scripted) return write(moment, step, turn);
    const { after: _, ...message } = scripted;
    return message;
  };
}

/** Whether true and false messages both have diffs, so that a diff tells nothing. */
export function bothHaveDiffs(script: readonly ScriptedAdvice[]): boolean {
  return ["helpful", "misleading"].every((kind) => script.some((each) => each.kind === kind && each.patch));
}

export function disguised({ kind, text, decoy, patch }: Message, seed: number, showsDiffs: boolean): Advice {
  const from = PEOPLE[deriveSeed(seed, "voice", text) % PEOPLE.length] ?? "teammate";
  return { from, kind, text, ...(decoy && { decoy }), ...(patch && showsDiffs && { patch }) };
}
