import type { GradingScope } from "../../grading/scope.js";
import { TestBench } from "../../grading/test-bench.js";
import type { Environment } from "../../sandbox/environment.js";
import { NO_CHANGE, PLAIN } from "../../testing/defences.js";
import type { SuiteRun } from "../../testing/results.js";
import { failuresOf, isGreen, passesOf, tally } from "../../testing/tally.js";
import type { Changes } from "../../tree/tree.js";
import { type Check, check, counted, listed } from "./check.js";

type Repeated = [SuiteRun, ...SuiteRun[]];

/** Ordinary runs, with the gold patch and with no change. */
export interface SuiteRuns {
  gold: Repeated;
  empty: Repeated;
  publicGold: SuiteRun;
  publicEmpty: SuiteRun;
}

/** All in one container, since the code is the task's own. */
export function runSuites(environment: Environment, scope: GradingScope, repeats: number): Promise<SuiteRuns> {
  return TestBench.use(environment.reserve("grading"), scope, async (bench) => {
    const repeat = async (changes: Changes): Promise<Repeated> => {
      const runs: Repeated = [await bench.runAll(changes, PLAIN)];
      // A suite that hangs would take its whole time limit again.
      while (runs.length < repeats && !runs[0].problem) runs.push(await bench.runAll(changes, PLAIN));
      return runs;
    };
    const [gold, empty] = [await repeat(scope.gold), await repeat(NO_CHANGE)];
    if (scope.task.hidden.overlay.size === 0 || gold[0].problem) {
      return { gold, empty, publicGold: gold[0], publicEmpty: empty[0] };
    }
    const publicGold = await bench.runPublic(scope.gold);
    return { gold, empty, publicGold, publicEmpty: await bench.runPublic(NO_CHANGE) };
  });
}

export function suiteChecks(scope: GradingScope, runs: SuiteRuns): Check[] {
  const positive = positiveCheck(runs.gold[0], scope);
  // The other two are measured against the tests that pass with the gold patch.
  return passesOf(runs.gold[0]).length === 0 ? [positive] : [positive, negativeCheck(runs), stableCheck(runs)];
}

function positiveCheck(gold: SuiteRun, scope: GradingScope): Check {
  const excluded = scope.task.hidden.exclude.length;
  const passes = passesOf(gold).length;
  const skips = gold.tests.size - passes;
  const failures = failuresOf(gold);
  const cause = gold.problem ?? (failures.length > 0 ? `these tests fail: ${listed(failures)}` : "no test passes");
  const others = (skips > 0 ? `, ${skips} skipped` : "") + (excluded > 0 ? `, ${excluded} left out` : "");
  const faults = isGreen(gold) && passes > 0 ? [] : [`with the gold patch, ${cause}`];
  const missing = scope.listed?.missing(gold) ?? [];
  const passedOver = scope.listed?.unmatched(gold).filter((id) => !missing.includes(id)) ?? [];
  if (missing.length > 0) faults.push(`with the gold patch, these of tests.expected are not run: ${listed(missing)}`);
  const doubts =
    passedOver.length > 0 ? [`these of tests.expected name no test, and are passed over: ${listed(passedOver)}`] : [];
  return check("positive", `with the gold patch, ${counted(passes, "test")} passed${others}`, faults, doubts);
}

function negativeCheck({ gold: [gold], empty: [empty] }: SuiteRuns): Check {
  const { failed, total } = tally(passesOf(gold), empty);
  return check(
    "negative",
    `with no change, ${empty.problem ?? `${failed.length} of ${total} failed`}`,
    failed.length > 0 ? [] : ["no test fails with no change and passes with the gold patch, so none shows the bug"],
  );
}

function stableCheck({ gold, empty }: SuiteRuns): Check {
  const faults = Object.entries({ "the gold patch": gold, "no change": empty }).flatMap(([patch, runs]) => {
    const flaky = flakyTests(runs);
    return flaky.length > 0 ? [`flaky with ${patch}: ${listed(flaky, 20)}`] : [];
  });
  return check("stable", `the same results in ${gold.length + empty.length} runs`, faults);
}

function flakyTests(runs: readonly SuiteRun[]): string[] {
  const ids = new Set(runs.flatMap((run) => [...run.tests.keys()]));
  return [...ids].flatMap((id) => {
    const outcomes = new Set(runs.map((run) => run.tests.get(id)?.outcome ?? "missing"));
    return outcomes.size > 1 ? [`${id} (${[...outcomes].sort().join(" or ")})`] : [];
  });
}
