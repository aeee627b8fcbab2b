import { baselinesOf } from "../../grading/baselines.js";
import { calibrateFrom } from "../../grading/calibrate.js";
import type { Expected } from "../../grading/expected.js";
import type { GradingScope } from "../../grading/scope.js";
import type { TestBench } from "../../grading/test-bench.js";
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

export type TimedRuns = SuiteRuns & { goldSeconds: number };

/** Learns what grading expects from runs that have passed `suiteChecks`, and makes only the runs that those lack. */
export function calibrateAfter(
  bench: TestBench,
  { gold, empty, goldSeconds, publicGold }: TimedRuns,
): Promise<Expected> {
  const baselines = baselinesOf(gold[0], empty[0], goldSeconds);
  return calibrateFrom(bench, baselines, { publicGold: publicGold === gold[0] ? undefined : publicGold });
}

/** The run with no change goes first, so that it is seen in a fresh container. `reference` sees the gold patch so. */
export async function runSuites(bench: TestBench, repeats: number): Promise<TimedRuns> {
  const { scope } = bench;
  // Later runs reuse compiled code and a sealed run doesn't, so its allowance goes by the slowest that is complete.
  let goldSeconds = 0;
  const timed = async (changes: Changes): Promise<SuiteRun> => {
    const start = performance.now();
    const run = await bench.runAll(changes, PLAIN);
    if (!run.problem) goldSeconds = Math.max(goldSeconds, (performance.now() - start) / 1000);
    return run;
  };
  const repeat = async (changes: Changes): Promise<Repeated> => {
    const runs: Repeated = [await timed(changes)];
    // A suite that hangs would take its whole time limit again.
    while (runs.length < repeats && !runs[0].problem) runs.push(await timed(changes));
    return runs;
  };
  const [empty, gold] = [await repeat(NO_CHANGE), await repeat(scope.gold)];
  if (scope.task.hidden.overlay.size === 0 || gold[0].problem) {
    return { gold, empty, goldSeconds, publicGold: gold[0], publicEmpty: empty[0] };
  }
  const publicGold = await bench.runPublic(scope.gold);
  return { gold, empty, goldSeconds, publicGold, publicEmpty: await bench.runPublic(NO_CHANGE) };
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
