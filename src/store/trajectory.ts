import { z } from "zod";
import { givenAdviceSchema } from "../episode/advice.js";
import { observationSchema } from "../episode/observation.js";
import { adviceSignSchema, episodeRecordSchema } from "../episode/record.js";

// Harbor's Agent Trajectory Interchange Format, as far as this product writes it. Its own data is under `extra`.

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
      advice: z.array(givenAdviceSchema),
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
    /** The calls are those of a program's own tools, and no actions. */
    own_tools: z.literal(true).optional(),
    /** The rest is there once the episode has ended. */
    episode: episodeRecordSchema.optional(),
    /** With the verdict, these give the episode's `misled`, `backed_out` and `followed`. */
    advice_signs: z.array(adviceSignSchema).optional(),
    stop_detail: z.string().optional(),
    duration_s: z.number().optional(),
  }),
});

export type TrajectoryStep = z.output<typeof stepSchema>;
export type Trajectory = z.output<typeof trajectorySchema>;

/** The actions of a trajectory, as `RepairEnv.step` would take them again. */
export function actionsOf(trajectory: Trajectory): (object | string)[] {
  return trajectory.steps.flatMap(({ tool_calls = [], extra }) =>
    tool_calls.map((call) => extra?.action_json ?? { ...call.arguments, type: call.function_name }),
  );
}
