// SWE-bench's own verdict on a patch, for the tasks that were imported from it.
import { explain } from "../testing/results.js";
import type { Changes } from "../tree/tree.js";
import type { Evaluation } from "./evaluation.js";
import type { Expected } from "./expected.js";
import type { GradingScope } from "./scope.js";
import type { Runs } from "./verdict.js";

/**
 * The changes that SWE-bench would run the tests with and grading does not, such as one to the test runner's settings.
 * The hidden files are written over the patch in both, and a new test file is run in neither.
 */
export function keptOnlyOfficially(scope: GradingScope, changes: Changes): string[] {
  const { visible, hidden } = scope.task;
  if (hidden.expected?.ids !== "swebench") return [];
  const graded = scope.graded(changes);
  const { isTestFile, isConfiguration } = scope.runner.conventions;
  return [...changes.keys()].filter((path) => {
    if (graded.has(path) || hidden.overlay.has(path)) return false;
    return isConfiguration(path) || visible.repo.has(path) || !isTestFile(path);
  });
}

/** What SWE-bench's rule makes of the tests' results, and why, if that is not the verdict. */
export function officialVerdict(
  scope: GradingScope,
  expected: Expected,
  changes: Changes,
  runs: Runs,
  evaluation: Evaluation,
): Evaluation["swebench"] {
  const { listed } = scope;
  if (!listed || scope.task.hidden.expected?.ids !== "swebench") return undefined;
  const failuresIn = (run: Runs["ordinary"]) => listed.officialFailures(run, expected.unmatched ?? []);
  const failures = failuresIn(runs.official ?? runs.ordinary);
  const resolved = failures.length === 0;
  if (resolved === evaluation.repaired) return { resolved };

  if (resolved !== (failuresIn(runs.ordinary).length === 0)) {
    const files = keptOnlyOfficially(scope, changes).slice(0, 5).join(", ");
    return { resolved, why: `SWE-bench keeps the patch's changes to ${files}, which are frozen here` };
  }
  if (!resolved) return { resolved, why: `SWE-bench needs a pass for ${failures[0]}, which is not counted here` };
  const [first = ""] = [...evaluation.hidden.failed, ...evaluation.public.failed];
  const skipped = `${first} does not pass, which SWE-bench lets stand: ${explain(runs.ordinary, first)}`;
  return { resolved, why: evaluation.reason ?? skipped };
}
