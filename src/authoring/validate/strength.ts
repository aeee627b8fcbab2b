import { compareText } from "../../collections.js";
import type { Prepared } from "../../grading/evaluator.js";
import { GradingScope } from "../../grading/scope.js";
import { TestBench } from "../../grading/test-bench.js";
import { hashOf } from "../../language/hash.js";
import { SandboxDied } from "../../sandbox/sandbox.js";
import { PLAIN } from "../../testing/defences.js";
import { tally } from "../../testing/tally.js";
import type { Changes } from "../../tree/tree.js";
import { type Check, check, counted } from "./check.js";
import { type Mutant, mutantsOf } from "./strength-mutants.js";

const MOST_MUTANTS = 30;
/** A mutant's run may take this many times as long as the gold patch's, and these seconds more. */
const PATIENCE = { times: 3, seconds: 5 };

export interface StrengthCheck extends Check {
  /** How many were run. */
  mutants: number;
  survivors: Omit<Mutant, "changes">[];
}

type Outcome = "failed" | "timed out" | "survived";

/** Runs mutants of the gold patch, and warns of those that pass every test. `goldSeconds` is the time of one run. */
export async function strengthCheck(prepared: Prepared, goldSeconds: number): Promise<StrengthCheck> {
  const { scope } = prepared;
  const gold = scope.graded(scope.gold);
  const { mutants, isSample } = await mutantsOf(scope.task.visible.repo, gold, hashOf([scope.task.hash]), MOST_MUTANTS);
  const outcomes = mutants.length > 0 ? await runMutants(prepared, mutants, goldSeconds) : [];
  if (!outcomes?.length) {
    const why = outcomes ? "no mutant can be made of the gold patch" : "the gold patch itself failed among its mutants";
    return { ...check("strength", "", [], [`not measured: ${why}`]), mutants: 0, survivors: [] };
  }
  const survivors = mutants
    .filter((_, at) => outcomes[at] === "survived")
    .map(({ file, line, kind, change }) => ({ file, line, kind, change }))
    .sort((a, b) => compareText(a.file, b.file) || a.line - b.line);
  const timeouts = outcomes.filter((outcome) => outcome === "timed out").length;
  const tried = `${counted(mutants.length, isSample ? "sampled mutant" : "mutant")} of the gold patch`;
  const caught = `the tests catch ${mutants.length - survivors.length} of ${tried}${timeouts > 0 ? `, ${timeouts} by the time limit` : ""}`;
  const doubts = [
    `${caught}; a survivor shows a missing test, or is equivalent code`,
    ...survivors.map(({ file, line, kind, change }) => `${file}:${line}: ${kind}: ${change}`),
  ];
  return { ...check("strength", caught, [], survivors.length > 0 ? doubts : []), mutants: mutants.length, survivors };
}

/** Undefined if the gold patch fails under the same conditions, since a mutant's failure then shows nothing. */
async function runMutants(
  { scope: { task }, environment, expected }: Prepared,
  mutants: readonly Mutant[],
  goldSeconds: number,
): Promise<Outcome[] | undefined> {
  const { limits } = task.visible;
  const suite_timeout_s = Math.min(limits.suite_timeout_s, Math.ceil(goldSeconds * PATIENCE.times + PATIENCE.seconds));
  const scope = new GradingScope({ ...task, visible: { ...task.visible, limits: { ...limits, suite_timeout_s } } });
  const outcomes: Outcome[] = [];
  const outcomeOf = async (bench: TestBench, changes: Changes): Promise<Outcome> => {
    const start = performance.now();
    const run = await bench.runAll(changes, PLAIN);
    if (run.problem === undefined && tally(expected.all, run).failed.length === 0) return "survived";
    return performance.now() - start >= suite_timeout_s * 1000 ? "timed out" : "failed";
  };
  // The gold patch goes last, where it also shows that no mutant has spoilt the container for the others.
  const queue = [...mutants.map(({ changes }) => changes), scope.gold];
  while (outcomes.length < queue.length) {
    await TestBench.use(environment.reserve("grading"), scope, async (bench) => {
      try {
        for (const changes of queue.slice(outcomes.length)) outcomes.push(await outcomeOf(bench, changes));
      } catch (error) {
        if (!(error instanceof SandboxDied)) throw error;
        // A patch that ends its container earns nothing. The rest go on in a fresh one.
        environment.pool.signal.throwIfAborted();
        outcomes.push("failed");
      }
    });
  }
  return outcomes.pop() === "survived" ? outcomes : undefined;
}
