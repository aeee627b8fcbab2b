import { deriveSeed } from "../tree/hash.js";
import type { Message, MessageSource } from "./message.js";

const LONGEST_DELAY = 3;

/**
 * Holds each message back for a number of steps that the seed decides. An agent that has changed a file may submit with
 * its next step, so from then on nothing is held back. Neither is anything before the last step that the limit allows.
 */
export function withSeededDelays(source: MessageSource, seed: number): MessageSource {
  let held: { message: Message; due: number }[] = [];
  let steps = 0;
  let hasEdited = false;
  return async (step) => {
    steps++;
    hasEdited ||= step.observation.diff !== "";
    for (const message of await source(step))
      held.push({ message, due: steps + (deriveSeed(seed, "delay", message.text) % (LONGEST_DELAY + 1)) });
    const given = held.filter(({ due }) => due <= steps || hasEdited || step.observation.steps_left <= 1);
    held = held.filter((each) => !given.includes(each));
    return given.map(({ message }) => message);
  };
}
