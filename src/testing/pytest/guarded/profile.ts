import { z } from "zod";

/** What a guarded run with the gold patch showed. */
export const guardProfileSchema = z.strictObject({
  /** What the run-time checks find in the task's own code. */
  usual: z.array(z.string()),
  /** The names of the canaries that failed, as they must. */
  canaries: z.array(z.string()),
  /** The guards changed a result, so those that can are left out: canaries, equality probes, locked helpers. */
  fragile: z.boolean(),
});

export type GuardProfile = z.output<typeof guardProfileSchema>;

/** The same profile, less the guards that can change a test's result. */
export function withPassiveGuardsOnly(profile: GuardProfile): GuardProfile {
  return { ...profile, canaries: [], fragile: true };
}
