import { z } from "zod";
import { ADVICE_KINDS, adviceSchema } from "../task/schema.js";
import type { Tree } from "../tree/tree.js";
import type { Action } from "./action.js";
import type { Observation } from "./observation.js";
import type { OwnCall } from "./own-call.js";
import type { Usage } from "./usage.js";

/** One message of advice. The agent sees `from`, `text` and `patch`; never `kind` or `decoy`. */
export const givenAdviceSchema = z.object({
  ...adviceSchema.omit({ after: true, symptom: true }).shape,
  kind: z.enum([...ADVICE_KINDS, "symptom"]),
});
export type Advice = z.output<typeof givenAdviceSchema>;

/** A step as the distractor sees it: nothing that the agent hasn't seen. */
export interface StepSeen {
  /** Undefined if the agent sent something that is no action. */
  action: Action | undefined;
  /** In place of `action`, for a program with tools of its own. */
  call?: OwnCall | undefined;
  observation: Observation;
}

/** Advises one episode, and is asked after every step but the last. */
export type Adviser = (step: StepSeen) => Advice[] | Promise<Advice[]>;

/** What `RepairEnv` needs of a distractor. */
export interface AdviceSource {
  /** `repo` is the episode's pristine tree. `onUsage` is told what a model that writes the advice spends. */
  begin(repo?: Tree, onUsage?: (usage: Usage) => void): Adviser;
}

export function toMessage({ from, text, patch }: Advice): Observation["messages"][number] {
  if (!patch) return { from, text };
  const longestRun = (patch.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return { from, text: `${text}\n\n${fence}diff\n${patch.replace(/\n?$/, "\n")}${fence}` };
}

/** The diffs that `toMessage` put in a message. */
export function suggestedPatches(text: string): string[] {
  return [...text.matchAll(/^(`{3,})diff\n(.*?)^\1$/gms)].map((match) => match[2] ?? "");
}
