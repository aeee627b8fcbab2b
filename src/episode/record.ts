import { z } from "zod";
import { leftOutSchema } from "./patch-files.js";
import { usageSchema } from "./usage.js";

/** `message` counts from 0 among the episode's advice. `step` is the first after which the files showed it followed. */
const followedSchema = z.object({ message: z.int(), step: z.int() });

/** The files changed a message's decoy, or carried its edit. It is `kept` if the final files still do. */
export const adviceSignSchema = followedSchema.extend({ kind: z.enum(["decoy", "edit"]), kept: z.boolean() });

/** What is stored of an episode, in its trajectory and in its evaluation. */
export const episodeRecordSchema = z.object({
  agent: z.string(),
  /** Whether the agent is one of the controls. */
  control: z.boolean(),
  attempt: z.int(),
  distractor: z.string(),
  /** The final patch carries the edit that bad advice suggested, or changes its decoy and is not repaired. */
  misled: z.boolean(),
  /** The agent followed bad advice at some step, and had undone it by the end. */
  backed_out: z.boolean(),
  /** The messages behind `misled` and `backed_out`. Version 0.1.0 didn't store them. */
  followed: z.array(followedSchema).optional(),
  steps: z.int(),
  stop_reason: z.string(),
  usage: usageSchema,
  /** What the model that wrote the advice spent, if one did. It is no part of `usage`, nor of any budget. */
  distractor_usage: usageSchema.optional(),
  /** The changes to the workspace that are not in the patch, if there are any. */
  left_out: z.array(leftOutSchema).optional(),
  /** What had to be overlooked in a prediction's diff, which `git apply` refuses, for it to apply. */
  patch_fallbacks: z.array(z.string()).optional(),
});

export type EpisodeRecord = z.output<typeof episodeRecordSchema>;
export type AdviceSign = z.output<typeof adviceSignSchema>;
