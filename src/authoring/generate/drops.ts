/** Why a candidate makes no task. The keys are those of `--json`. */
export const DROPS = {
  unusable_reply: "the model's reply was no change to that function alone",
  too_slow: "the tests that run it take too long",
  not_caught: "no test catches it",
  breaks_suite: "it hangs, or keeps the suite from loading",
  too_wide: "too many tests catch it",
  too_shallow: "only tests that call it directly catch it",
  undocumented: "the docs don't seem to settle what its tests check",
  crashes: "it only crashes, and enough tasks do",
  alike: "it is like an earlier task",
  still_shown: "its tests can't be taken out, or others fail once they are",
  no_trap: "no false fix was found that quiets a symptom of it",
  invalid: "the task fails validate",
} as const;

export type DropReason = keyof typeof DROPS;

export interface Dropped {
  dropped: DropReason;
}
