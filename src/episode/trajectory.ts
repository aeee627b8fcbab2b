import { z } from "zod";
import { adviceSchema } from "../task/schema.js";
import { observationSchema } from "./observation.js";
import { usageSchema } from "./usage.js";

// Harbor's Agent Trajectory Interchange Format, as far as this product writes it. Its own data is under `extra`.

/** `message` counts from 0 among the episode's advice. `step` is the first after which the files showed it followed. */
const followedSchema = z.object({ message: z.int(), step: z.int() });

/** The files changed a message's decoy, or carried its edit. It is `kept` if the final files still do. */
const adviceSignSchema = followedSchema.extend({ kind: z.enum(["decoy", "edit"]), kept: z.boolean() });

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
  /** What had to be overlooked in a prediction's diff, which `git apply` refuses, for it to apply. */
  patch_fallbacks: z.array(z.string()).optional(),
});

const stepSchema = z.object({
  step_id: z.int(),
  timestamp: z.string(),
  source: z.enum(["user", "agent"]),
  message: z.string(),
  /** One call: the action. Where the agent sent no valid action, the function is `invalid`. */
  tool_calls: z
    .array(
      z.object({ tool_call_id: z.string(), function_name: z.string(), arguments: z.record(z.string(), z.unknown()) }),
    )
    .optional(),
  /** The content is the action's output. */
  observation: z.object({ results: z.array(z.object({ source_call_id: z.string(), content: z.string() })) }).optional(),
  metrics: z
    .object({ prompt_tokens: z.number(), completion_tokens: z.number(), cost_usd: z.number().optional() })
    .optional(),
  /** The rest of the observation, and the advice with what the agent didn't see of it. */
  extra: observationSchema
    .pick({ ok: true, exit_code: true, diff: true, messages: true })
    .extend({
      advice: z.array(z.object(adviceSchema.omit({ after: true }).shape)),
      /** The action's exact JSON, where it holds lone surrogates, which the call's arguments show as U+FFFD. */
      action_json: z.string().optional(),
    })
    .optional(),
});

export const trajectorySchema = z.object({
  schema_version: z.literal("ATIF-v1.7"),
  session_id: z.string(),
  agent: z.object({ name: z.string(), version: z.string(), model_name: z.string().optional() }),
  steps: z.array(stepSchema),
  final_metrics: z
    .object({
      total_prompt_tokens: z.number(),
      total_completion_tokens: z.number(),
      total_cost_usd: z.number().optional(),
      total_steps: z.int(),
    })
    .optional(),
  extra: z.object({
    schema_version: z.literal(1),
    task: z.string(),
    seed: z.int(),
    /** The rest is there once the episode has ended. */
    episode: episodeRecordSchema.optional(),
    /** With the verdict, these give the episode's `misled`, `backed_out` and `followed`. */
    advice_signs: z.array(adviceSignSchema).optional(),
    stop_detail: z.string().optional(),
    duration_s: z.number().optional(),
  }),
});

export type EpisodeRecord = z.output<typeof episodeRecordSchema>;
export type AdviceSign = z.output<typeof adviceSignSchema>;
export type TrajectoryStep = z.output<typeof stepSchema>;
export type Trajectory = z.output<typeof trajectorySchema>;

/** The actions of a trajectory, as `RepairEnv.step` would take them again. */
export function actionsOf(trajectory: Trajectory): (object | string)[] {
  return trajectory.steps.flatMap(({ tool_calls = [], extra }) =>
    tool_calls.map((call) => extra?.action_json ?? { ...call.arguments, type: call.function_name }),
  );
}
