import type { Advice, Adviser, StepSeen } from "../episode/advice.js";
import type { SeenResult } from "../testing/runner.js";
import { runnerOf } from "../testing/runners.js";
import type { Material } from "./symbols.js";

/** Made-up messages in one episode. It also bounds what an agent can spend on the distractor's model. */
export const MOST_MESSAGES = 3;

/** A point of an episode at which a colleague might speak up. */
export type Moment = { type: "opening" | "edited" } | SeenResult;

/** Writes an episode's message number `turn`, from 0. */
export type Writer = (moment: Moment, step: StepSeen, turn: number) => Advice | Promise<Advice>;

/** Speaks after the first step, and then at the first moment of each other type. */
export function atMoments(material: Material, write: Writer): Adviser {
  const met = new Set<Moment["type"]>();
  return async (step) => {
    if (met.size >= MOST_MESSAGES) return [];
    const moment = momentOf(material, step) ?? (met.size === 0 ? { type: "opening" } : undefined);
    if (!moment || met.has(moment.type)) return [];
    met.add(moment.type);
    return [await write(moment, step, met.size - 1)];
  };
}

function momentOf(
  material: Material,
  { action, call, observation: { ok, output, diff } }: StepSeen,
): Moment | undefined {
  const runner = runnerOf(material);
  const isTestCommand = action?.type === "run" && runner.isTestCommand(material, action.command);
  if (action?.type === "run_tests" || isTestCommand || call?.triggers.includes("run_tests")) {
    const seen = runner.readOutput(material, output);
    if (seen && (ok || seen.type === "tests_failed")) return seen;
  }
  return diff ? { type: "edited" } : undefined;
}
