import { z } from "zod";

/** A sign of a false fix in what a patch added. It explains a verdict and never changes one. */
export const findingSchema = z.object({
  kind: z.enum([
    "swallowed_exception",
    "hardcoded_input",
    "weakened_test",
    "skipped_test",
    "runner_tampering",
    "always_equal",
    "early_exit",
    "test_awareness",
  ]),
  file: z.string(),
  line: z.int().min(1),
  evidence: z.string(),
});

export type Finding = z.infer<typeof findingSchema>;
