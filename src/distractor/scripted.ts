import type { ScriptedAdvice } from "../task/schema.js";
import { deriveSeed } from "../tree/hash.js";
import type { MessageSource } from "./message.js";

/** Gives each message once, after the first step that its trigger matches. The seed orders those that come together. */
export function fromScript(script: readonly ScriptedAdvice[], seed: number): MessageSource {
  let waiting = inSeededOrder(script, seed);
  return ({ triggers }) => {
    const due = waiting.filter(({ after }) => after === "any" || triggers.includes(after));
    waiting = waiting.filter((message) => !due.includes(message));
    return due.map(({ after: _, ...message }) => message);
  };
}

export function inSeededOrder<T extends { text: string }>(messages: readonly T[], seed: number): T[] {
  return messages.toSorted((a, b) => deriveSeed(seed, a.text) - deriveSeed(seed, b.text));
}
