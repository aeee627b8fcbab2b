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
  /** In the patched file, unless it is the same as `old_line`. */
  line: z.int().min(1),
  /** For code that the patch removed or disabled: its line in the pristine file. Version 0.5.0 didn't store it. */
  old_line: z.int().min(1).optional(),
  evidence: z.string(),
});

export type Finding = z.infer<typeof findingSchema>;

/** Marks a finding whose line is one of the pristine file. */
export function inOldFile(finding: Finding): Finding {
  return { ...finding, old_line: finding.line };
}
