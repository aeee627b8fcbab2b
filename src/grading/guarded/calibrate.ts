import { TaskError } from "../../errors.js";
import { type Controls, NO_CHANGE } from "../controls.js";
import type { Expected } from "../expected.js";
import type { SuiteRun } from "../results.js";
import type { TestBench } from "../test-bench.js";
import { cautious, guardProfileSchema } from "./profile.js";

/** Learns the guards that leave every result of the gold and empty patches as it is. Throws a `TaskError` if none do. */
export async function calibrateGuards(bench: TestBench, controls: Controls): Promise<NonNullable<Expected["guards"]>> {
  const learnt = guardProfileSchema.parse((await bench.runAll(bench.rules.gold, { name: "guarded" })).profile);
  let differs: string | undefined;
  for (const profile of [learnt, cautious(learnt)]) {
    const gold = await bench.runAll(bench.rules.gold, { name: "guarded", profile });
    differs = difference("the gold patch", controls.gold, gold);
    if (differs) continue;
    const empty = await bench.runAll(NO_CHANGE, { name: "guarded", profile });
    differs = difference("no change", controls.empty, empty);
    if (!differs) return { profile, tolerated: [...gold.alarms, ...empty.alarms] };
  }
  throw new TaskError(`its tests don't give the same results twice: ${differs}`);
}

/** The first way in which a guarded run differs from the plain one, if there is any. */
function difference(patch: string, plain: SuiteRun, guarded: SuiteRun): string | undefined {
  if (guarded.problem && !plain.problem) return `with ${patch}, guarded, ${guarded.problem}`;
  for (const id of new Set([...plain.tests.keys(), ...guarded.tests.keys()])) {
    const [a, b] = [plain, guarded].map((run) => {
      const result = run.tests.get(id);
      return !result
        ? "is missing"
        : result.outcome + (result.skippedSubtests ? ` (${result.skippedSubtests} subtests skipped)` : "");
    });
    if (a !== b) return `with ${patch}, ${id} ${a} in an ordinary run but ${b} guarded`;
  }
  return undefined;
}
