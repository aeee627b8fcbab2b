import { TaskError } from "../../errors.js";
import { failuresOf, passesOf } from "../../testing/tally.js";
import { isWithin, type Tree, withChanges } from "../../tree/tree.js";
import type { Setup } from "./ecosystem.js";
import type { Plan } from "./plan.js";
import { runnerFor, type SuiteSettings, type Trial, type TrialRun } from "./trial.js";

/** How a suite is run so that it passes with the fix and fails without it. */
export interface Baselines {
  /** The tree before the fix, with the tests that decide the reward. */
  tree: Tree;
  /** The files of the suite, less those that can't be imported. */
  suite: string[];
  settings: SuiteSettings;
  positive: TrialRun;
  negative: TrialRun;
  /** The tests that the fix makes pass. */
  fixed: string[];
  /** What the run with the fix said, if a test or a file failed in it. Otherwise empty. */
  complaints: string;
}

/** A refusal that another setup might lift. */
export class Unrunnable extends TaskError {}

const LONGEST_SUITE_S = 900;
const MOST_REMEDIES = 6;
const MOST_REPEATS = 4;

/** Runs the suite with the fix and without it. Throws a `TaskError` with the reason if they make no sound task. */
export async function runBaselines(trial: Trial, plan: Plan, first: Setup): Promise<Baselines> {
  const { project, fix } = plan;
  const { fileOf } = runnerFor(first);
  const treeFor = ({ generated }: Setup) => withChanges(withChanges(plan.parent, generated), plan.tests);
  let setup = first;
  let settings: SuiteSettings;
  let gold: TrialRun;
  for (let remedies = 0; ; remedies++) {
    const paths = project.listSuite(treeFor(setup), plan.suite);
    settings = { setup, paths, exclude: [], timeoutS: LONGEST_SUITE_S };
    gold = await trial.run(withChanges(treeFor(setup), fix), settings);
    const mended = remedies < MOST_REMEDIES && setup.mend?.(complaints(gold));
    if (!mended) break;
    setup = mended;
  }
  if (gold.timedOut) throw new TaskError(`its suite takes over ${LONGEST_SUITE_S} s. Name a part of it with --test`);
  if (!gold.finished || passesOf(gold).length === 0) {
    throw new Unrunnable(`with the fix in place, ${gold.problem ?? "no test passes"}${outputOf(gold)}`);
  }

  const tree = treeFor(setup);
  const isOwn = await project.ownTests(plan.tests);
  const failing = [...gold.uncollected.keys(), ...failuresOf(gold)];
  const ownFailing = failing.filter(isOwn);
  if (ownFailing.length > 0) {
    throw new Unrunnable(`tests that it adds or changes fail with the fix in place: ${withError(ownFailing, gold)}`);
  }
  // The bug may be a hang.
  settings = { ...settings, timeoutS: Math.max(30, Math.ceil(gold.seconds) * 10) };
  const negative = await trial.run(tree, settings);
  const passedBefore = passesOf(negative).map(([id]) => id);
  const broken = failing.filter(
    (id) =>
      !plan.retired.has(fileOf(id) ?? id) &&
      passedBefore.some((each) => (gold.tests.has(id) ? each === id : covers(id, each))),
  );
  if (broken.length > 0)
    throw new TaskError(`tests that pass before it fail with the fix in place: ${withError(broken, gold)}`);

  const suite = plan.suite.filter((path) => ![...gold.uncollected.keys()].some((id) => id && isWithin(path, id)));
  settings = { ...settings, paths: project.listSuite(tree, suite), exclude: failing };
  const groupOf = (id: string) => project.groupOf?.(id) ?? fileOf(id) ?? id;
  const steady = await withoutUnsteady(trial, withChanges(tree, fix), settings, gold, groupOf);
  const fixed = passesOf(steady.positive).flatMap(([id]) => (negative.tests.get(id)?.outcome === "passed" ? [] : id));
  if (fixed.length === 0) {
    const skipped = [...gold.tests].flatMap(([id, { outcome }]) => (outcome === "skipped" && isOwn(id) ? id : []));
    const reason = "no test shows the bug: all that pass with the fix also pass with it rolled back";
    if (skipped.length > 0) throw new Unrunnable(`${reason}, and these of its own are skipped: ${someOf(skipped)}`);
    throw new TaskError(reason);
  }
  return { tree, suite, ...steady, negative, fixed, complaints: failing.length > 0 ? complaints(gold) : "" };
}

export function isExcluded(test: string, exclude: readonly string[]): boolean {
  return exclude.some((id) => covers(id, test));
}

/** Runs again, leaving out the tests whose result or id changes, until two runs agree. */
async function withoutUnsteady(
  trial: Trial,
  tree: Tree,
  first: SuiteSettings,
  gold: TrialRun,
  groupOf: (id: string) => string,
): Promise<Pick<Baselines, "settings" | "positive">> {
  let [settings, last] = [first, gold];
  for (let repeat = 0; repeat < MOST_REPEATS; repeat++) {
    const [earlier, run] = [last, await trial.run(tree, settings)];
    if (run.problem) throw new TaskError(`with the fix in place, run a second time, ${run.problem}${outputOf(run)}`);
    const { exclude } = settings;
    const unsteady = [...earlier.tests.keys(), ...run.tests.keys()].flatMap((id) => {
      const [was, is] = [earlier.tests.get(id), run.tests.get(id)];
      if (was?.outcome === is?.outcome || isExcluded(id, exclude)) return [];
      return was && is ? id : groupOf(id);
    });
    if (unsteady.length === 0) return { settings, positive: run };
    settings = { ...settings, exclude: [...new Set([...exclude, ...unsteady])] };
    last = run;
  }
  throw new TaskError("its tests don't give the same results twice");
}

function complaints(run: TrialRun): string {
  return [run.output, ...run.uncollected.values(), ...failuresOf(run).map((id) => run.messages.get(id) ?? "")].join(
    "\n",
  );
}

function covers(id: string, test: string): boolean {
  return test.startsWith(id) && /^(::|\[|\/|$)/.test(test.slice(id.length));
}

/** Names the tests, and gives the error of the first. */
function withError(ids: readonly string[], run: TrialRun): string {
  const [first = ""] = ids;
  const error = run.uncollected.get(first) ?? run.messages.get(first);
  return someOf(ids) + (error ? `\n${error.trim()}` : outputOf(run));
}

function outputOf({ output }: TrialRun): string {
  const end = output.trim().split("\n").slice(-20).join("\n").slice(-2000);
  return end && `\nThe output ends with:\n${end}`;
}

function someOf(ids: readonly string[]): string {
  return ids.slice(0, 5).join(", ") + (ids.length > 5 ? ` and ${ids.length - 5} more` : "");
}
