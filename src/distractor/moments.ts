import type { SeenResult } from "../testing/runner.js";
import { runnerOf } from "../testing/runners.js";
import { type Activity, EDITS } from "./activity/activity.js";
import type { Message, MessageSource } from "./message.js";
import type { Material } from "./symbols.js";

/** Made-up messages in one episode. It also bounds what an agent can spend on the distractor's model. */
export const MOST_MESSAGES = 3;

/** A point of an episode at which a colleague might speak up. */
export type Moment = { type: "opening" | "edited" } | SeenResult;

/** Writes an episode's message number `turn`, from 0. With none, it is asked again at the next such moment. */
export type Writer = (moment: Moment, step: Activity, turn: number) => Promise<Message | undefined>;

const OPENING: Moment = { type: "opening" };
const EDITED: Moment = { type: "edited" };

/** Speaks after the first step, and then at the first moment of each other type. */
export function atMoments(material: Material, write: Writer): MessageSource {
  const met = new Set<Moment["type"]>();
  return async (step) => {
    const messages: Message[] = [];
    for (const moment of met.size < MOST_MESSAGES ? momentsOf(material, step) : []) {
      if (met.size >= MOST_MESSAGES || met.has(moment.type) || (moment === OPENING && met.size > 0)) continue;
      const message = await write(moment, step, met.size);
      if (!message) continue;
      met.add(moment.type);
      messages.push(message);
    }
    return messages;
  };
}

/** A command that does several things has the moments that as many actions would have had. */
function momentsOf(material: Material, { triggers, observation: { output, diff } }: Activity): Moment[] {
  const seen = triggers.includes("run_tests") ? runnerOf(material).readOutput(material, output) : undefined;
  const result = seen && (seen.type === "tests_failed" || triggers.includes(seen.type)) ? seen : undefined;
  const moments = triggers.map((trigger) => {
    if (trigger === "run_tests") return result ?? OPENING;
    return diff && EDITS.includes(trigger) ? EDITED : OPENING;
  });
  if (result) return moments;
  // Files may also change under a step that is no edit, such as a test run that shows no result.
  return diff && !moments.includes(EDITED) ? [EDITED] : [...moments, OPENING];
}
