import { TaskError } from "../errors.js";
import type { SandboxPool } from "../sandbox/pool.js";
import { SandboxDied } from "../sandbox/sandbox.js";
import { runControls } from "./controls.js";
import type { Expected } from "./expected.js";
import { calibrateGuards } from "./guarded/calibrate.js";
import { PLAIN } from "./modes.js";
import type { Rules } from "./rules.js";
import { chooseSealed } from "./sealed/choose.js";
import { isAbsent, passesOf } from "./tally.js";
import { TestBench } from "./test-bench.js";

/**
 * Runs the gold and empty patches, to learn what to expect of others and which tests can be sealed. The guards are
 * learnt where a test can't be, or with `alwaysGuards`. Throws a `TaskError` if the task can't be scored.
 */
export function calibrate(pool: SandboxPool, rules: Rules, alwaysGuards = false): Promise<Expected> {
  return withOwnCode(pool, rules, (bench) => measure(bench, alwaysGuards));
}

/** Whether the gold patch, run now, skips or lacks one of these tests too. */
export async function goldLacksAny(pool: SandboxPool, rules: Rules, ids: readonly string[]): Promise<boolean> {
  const { problem, tests } = await withOwnCode(pool, rules, (bench) => bench.runAll(rules.gold, PLAIN));
  return !problem && ids.some((id) => isAbsent(tests, id));
}

/** A container that dies under the task's own code is the task's fault. */
async function withOwnCode<T>(pool: SandboxPool, rules: Rules, work: (bench: TestBench) => Promise<T>): Promise<T> {
  try {
    return await TestBench.use(pool, rules, work);
  } catch (error) {
    throw error instanceof SandboxDied ? new TaskError(`with the gold or the empty patch, ${error.message}`) : error;
  }
}

async function measure(bench: TestBench, alwaysGuards: boolean): Promise<Expected> {
  const { rules } = bench;
  const controls = await runControls(bench);
  const publicAlone = TestBench.overlayDisturbs(rules) ? await bench.runPublic(rules.gold) : undefined;
  const { sealed, unsealed } = await chooseSealed(bench, controls);
  let guards: Expected["guards"];
  if (unsealed.length > 0) guards = await calibrateGuards(bench, controls);
  else if (alwaysGuards) guards = await calibrateGuards(bench, controls).catch(withoutGuards);
  return {
    assurance: unsealed.length === 0 ? "sealed" : "guarded",
    all: controls.passes,
    deciding: controls.deciding,
    skipped: [...controls.gold.tests].flatMap(([id, { outcome }]) => (outcome === "skipped" ? [id] : [])),
    publicAlone: publicAlone && passesOf(publicAlone),
    sealed,
    unsealed,
    guards,
  };
}

/** A task whose tests are all sealed can be scored without guards. Its disputes are then never accepted. */
function withoutGuards(error: unknown): undefined {
  if (!(error instanceof TaskError)) throw error;
}
