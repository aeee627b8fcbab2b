import { z } from "zod";
import { assuranceSchema } from "../grading/evaluation.js";

const settingsSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()]));

/** An episode's id is the name of its folder. */
const episodeId = z.string().regex(/^\w[\w.-]*$/);

/** run.json: all that decides a result. */
export const manifestSchema = z.object({
  schema_version: z.literal(1),
  id: z.string().regex(/^\w[\w-]*$/),
  created_at: z.string(),
  title: z.string().optional(),
  /** Of trap-orchestrate, Node and the engine. */
  versions: z.record(z.string(), z.string()),
  seed: z.int(),
  attempts: z.int(),
  distractors: z.array(z.string()),
  /** The model that gave advice in place of the scripts, if any did. */
  distractor_model: z.string().nullable(),
  /** Absent where each message came as soon as it was set off. */
  distractor_timing: z.literal("seeded").optional(),
  reveal_issue: z.boolean(),
  /** Null where each task's own limit holds. */
  max_steps: z.int().nullable(),
  max_seconds: z.number().nullable(),
  /** Whether a disputed patch is paid if its guards raise nothing. Version 0.1.0 didn't store it. */
  accept_disputed: z.boolean().default(false),
  backend: z.enum(["docker", "kubernetes"]),
  runtime: z.string().nullable(),
  /** Present if the run was allowed to go on where the engine couldn't limit memory, CPU or processes. */
  allow_missing_limits: z.literal(true).optional(),
  /** The limits that hold for every task, and the defaults for CPUs and processes. */
  limits: z.record(z.string(), z.number()),
  /** Whether the patches were read from a file of predictions, and not made in episodes. */
  imported: z.boolean(),
  /** `serve` stored it, so its clients chose how often to play each task. */
  served: z.literal(true).optional(),
  agents: z.array(z.object({ name: z.string(), control: z.boolean(), settings: settingsSchema })),
  tasks: z.array(
    z.object({
      id: z.string(),
      title: z.string(),
      hash: z.string(),
      bug_setting: z.enum(["overt", "covert"]),
      /** Whether its spec is an outline that nobody has finished. */
      draft_spec: z.boolean(),
      /** Present if its spec was drafted, and nothing has checked that it says all that the hidden tests ask. */
      unchecked_spec: z.literal(true).optional(),
      limits: z.record(z.string(), z.number()),
      /** Null, as is `assurance`, if the task could not be prepared. */
      image_id: z.string().nullable(),
      /** Unlike the id, it is the same in every engine. Versions up to 0.5.0 didn't store it. */
      image_content: z.string().optional(),
      /** `sealed` only if every test is. A disputed patch that is paid is `guarded` whatever its task is. */
      assurance: assuranceSchema.nullable(),
    }),
  ),
  /** Every episode of the run, finished or not. */
  episodes: z.array(
    z.object({
      id: episodeId,
      task: z.string(),
      agent: z.string(),
      distractor: z.string(),
      attempt: z.int(),
      /** Present if `--resume` worked on it with other versions than the run's, or another image than its task's. */
      resumed_with: z
        .object({ versions: z.record(z.string(), z.string()), image_id: z.string().nullable() })
        .optional(),
      /** Of each of its files, by name, once the run has stopped. */
      sha256: z.record(z.string(), z.string()).optional(),
    }),
  ),
});

export type Manifest = z.output<typeof manifestSchema>;
export type PlannedEpisode = Manifest["episodes"][number];
