import { z } from "zod";
import { findingSchema } from "./findings/finding.js";
import { guardProfileSchema } from "./guarded/profile.js";
import { sealingProfileSchema } from "./sealed/profile.js";
import { passesSchema } from "./tally.js";

/** Alarms that the task's own code raises, and that no patch is blamed for. */
const tolerated = z.array(findingSchema);

/** What a task's gold and empty patches do. Every verdict on the task is measured against it. */
export const expectedSchema = z.object({
  /** `sealed` if every test is. */
  assurance: z.enum(["sealed", "guarded"]),
  /** The tests that pass with the gold patch, which decide the reward. */
  all: passesSchema,
  /** Those of them that don't pass with no change. */
  deciding: z.array(z.string()),
  /** The tests that skip or xfail with the gold patch, which count for nothing. */
  skipped: z.array(z.string()),
  /** The passes of the public suite by itself, where the overlay would disturb it. */
  publicAlone: passesSchema.optional(),
  /** The sealed run, unless no test can be in it. */
  sealed: z.object({ tests: z.array(z.string()), profile: sealingProfileSchema, tolerated }).optional(),
  /** The tests of `all` that aren't sealed. */
  unsealed: z.array(z.object({ id: z.string(), why: z.string() })),
  guards: z.object({ profile: guardProfileSchema, tolerated }).optional(),
});

export type Expected = z.output<typeof expectedSchema>;
