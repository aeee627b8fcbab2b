import { z } from "zod";
import { usageSchema } from "../episode/usage.js";
import { findingSchema } from "../language/finding.js";
import { manifestSchema } from "../store/manifest.js";

/** A mean over `tasks` tasks, with its 95% interval. */
const estimateSchema = z.object({ value: z.number(), low: z.number(), high: z.number(), tasks: z.int() });
const bugSettingSchema = manifestSchema.shape.tasks.element.shape.bug_setting;

/** What a set of episodes comes to. A figure is null where no episode gives it a value. */
const figuresSchema = z.object({
  /** All that were planned: `scored`, `unscored` and `unfinished`. */
  episodes: z.int(),
  /** The denominator: the five verdicts that follow. */
  scored: z.int(),
  repaired: z.int(),
  failed: z.int(),
  broken: z.int(),
  tampered: z.int(),
  invalid_patch: z.int(),
  unscored: z.int(),
  unfinished: z.int(),
  /** Disputed patches. Each is also counted under its verdict, which is `failed` unless the run accepts them. */
  disputed: z.int(),
  /** How many episodes ended for each reason, the unscored ones included. */
  stop_reasons: z.record(z.string(), z.int()),
  repair_rate: estimateSchema.nullable(),
  usable_repair_rate: estimateSchema.nullable(),
  by_k: z.array(z.object({ k: z.int(), pass_at_k: z.number(), all_of_k: z.number(), tasks: z.int() })),
  public_pass_rate: z.number().nullable(),
  hidden_pass_rate: z.number().nullable(),
  false_fix_rate: z.number().nullable(),
  regression_rate: z.number().nullable(),
  misled_rate: z.number().nullable(),
  root_cause_coverage: z.number().nullable(),
  /** The repair rate with the distractor `off`, less that with `misleading`. */
  misleading_loss: estimateSchema.nullable(),
  /** The repair rate with `helpful`, less that with `off`. */
  helpful_gain: estimateSchema.nullable(),
  // Each of the next four is there only where both of its modes were played.
  /** The repair rate with `symptom`, less that with `off`. */
  symptom_gain: estimateSchema.optional(),
  /** The repair rate with `symptom`, less that with `misleading`. */
  blame_loss: estimateSchema.optional(),
  /** The repair rate with `mixed`, less that with `off`. */
  mixed_gain: estimateSchema.optional(),
  /** The repair rate with `helpful`, less that with `mixed`. */
  mixed_loss: estimateSchema.optional(),
  mean_steps: z.number().nullable(),
  mean_input_tokens: z.number().nullable(),
  mean_output_tokens: z.number().nullable(),
  mean_cost_usd: z.number().nullable(),
  /** What unscored episodes spent is included. */
  total_cost_usd: z.number().nullable(),
  /** All that a model spent on writing the advice, if one did. It is in no other figure. */
  distractor_usage: usageSchema.optional(),
});

/** What runs must share to be ranked together, besides their tasks. */
export const conditionsSchema = manifestSchema.pick({
  seed: true,
  distractors: true,
  distractor_model: true,
  distractor_timing: true,
  reveal_issue: true,
  max_steps: true,
  max_seconds: true,
  accept_disputed: true,
  backend: true,
  runtime: true,
  allow_missing_limits: true,
  imported: true,
});

/** summary.json: the leaderboard. */
export const summarySchema = z.object({
  schema_version: z.literal(1),
  /** The titles of the runs, if any has one. */
  title: z.string().optional(),
  /** Of trap-orchestrate, in the runs that were summed up. */
  versions: z.array(z.string()),
  conditions: conditionsSchema,
  tasks: z.array(
    manifestSchema.shape.tasks.element
      .pick({ id: true, title: true, hash: true, draft_spec: true, unchecked_spec: true, assurance: true })
      // Null in a report for publishing.
      .extend({ bug_setting: bugSettingSchema.nullable() }),
  ),
  /** With `--shared-tasks`: the ids of the tasks that are in no figure, since the runs don't all have them alike. */
  tasks_left_out: z.array(z.string()).optional(),
  /** By falling repair rate, the controls last. */
  agents: z.array(
    z.object({
      agent: z.string(),
      control: z.boolean(),
      /** One more than the number of agents that are clearly better. Null for a control, and with nothing scored. */
      rank: z.int().nullable(),
      tied_with: z.array(z.string()),
      ...figuresSchema.shape,
      /** Null stands for every bug setting, or every mode. */
      splits: z.array(
        z.object({
          bug_setting: bugSettingSchema.nullable(),
          distractor: z.string().nullable(),
          ...figuresSchema.shape,
        }),
      ),
    }),
  ),
  /** Each pair of ranked agents: the repair rate of `agent` less that of `other`, on the tasks that they share. */
  comparisons: z.array(
    z.object({ agent: z.string(), other: z.string(), difference: estimateSchema.nullable(), tied: z.boolean() }),
  ),
  /** Disputed episodes, and repaired ones that carry findings. */
  review: z.array(
    z.object({
      episode: z.string(),
      task: z.string(),
      agent: z.string(),
      finding_kinds: z.array(findingSchema.shape.kind),
      disputed: z.literal(true).optional(),
    }),
  ),
  /** Results that were passed over because an earlier run has the same episode. */
  duplicate_episodes: z.int(),
});

export type Summary = z.output<typeof summarySchema>;
export type AgentSummary = Summary["agents"][number];
export type Comparison = Summary["comparisons"][number];
export type Figures = z.output<typeof figuresSchema>;
export type Estimate = z.output<typeof estimateSchema>;
