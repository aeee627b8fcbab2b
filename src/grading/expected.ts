import { z } from "zod";
import { findingSchema } from "../language/finding.js";
import { guardsSchema, sealedChoiceSchema } from "../testing/defences.js";
import { passesSchema } from "../testing/tally.js";
import { assuranceSchema } from "./evaluation.js";

/** What a task's gold and empty patches do. Every verdict on the task is measured against it. */
export const expectedSchema = sealedChoiceSchema.extend({
  assurance: assuranceSchema,
  /** The tests that pass with the gold patch, which decide the reward. */
  all: passesSchema,
  /** Those of them that don't pass with no change. */
  deciding: z.array(z.string()),
  /** The tests that skip or xfail with the gold patch, which count for nothing. */
  skipped: z.array(z.string()),
  /** The ids of `tests.expected` that name no test, and are passed over. */
  unmatched: z.array(z.string()).optional(),
  /** The passes of the public suite by itself, where the overlay would disturb it. */
  publicAlone: passesSchema.optional(),
  /** Alarms of the planted tests that the gold or the empty patch raises too, and that no patch is blamed for. */
  tolerated: z.array(findingSchema).optional(),
  guards: guardsSchema.optional(),
});

export type Expected = z.output<typeof expectedSchema>;
