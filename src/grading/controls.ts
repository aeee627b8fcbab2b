import { TaskError } from "../errors.js";
import type { Changes } from "../task/tree.js";
import { PLAIN } from "./modes.js";
import type { SuiteRun } from "./results.js";
import type { Rules } from "./rules.js";
import { failuresOf, isGreen, type Passes, passesOf, tally } from "./tally.js";
import type { TestBench } from "./test-bench.js";

export const NO_CHANGE: Changes = new Map();

/** A suite's ordinary runs with the gold patch and with no change. */
export interface Controls {
  gold: SuiteRun;
  empty: SuiteRun;
  /** The tests that pass with the gold patch. */
  passes: Passes;
  /** Those of them that don't with no change. */
  deciding: string[];
  goldSeconds: number;
}

/** Throws a `TaskError` unless the gold run is complete and green, and the run with no change is not. */
export async function runControls(bench: TestBench): Promise<Controls> {
  const start = performance.now();
  const gold = await bench.runAll(bench.rules.gold, PLAIN);
  const goldSeconds = (performance.now() - start) / 1000;
  checkGold(gold, bench.rules);
  const empty = await bench.runAll(NO_CHANGE, PLAIN);
  const passes = passesOf(gold);
  const deciding = tally(passes, empty).failed;
  if (deciding.length === 0) throw new TaskError("every test passes with no change, so the tests don't show the bug");
  return { gold, empty, passes, deciding, goldSeconds };
}

function checkGold(gold: SuiteRun, rules: Rules): void {
  if (isGreen(gold) && passesOf(gold).length > 0) return;
  const failures = failuresOf(gold);
  const cause = gold.problem ?? (failures.length > 0 ? `these tests fail: ${someOf(failures)}` : "no test passes");
  const graded = rules.graded(rules.gold);
  const dropped = [...rules.gold.keys()].filter((path) => !graded.has(path));
  const hint =
    dropped.length > 0 ? ` (its changes to ${someOf(dropped)} are frozen or not editable, and don't count)` : "";
  throw new TaskError(`with the gold patch${hint}, ${cause}`);
}

function someOf(items: readonly string[]): string {
  return items.slice(0, 5).join(", ") + (items.length > 5 ? ` and ${items.length - 5} more` : "");
}
