import { TaskError } from "../../errors.js";
import { outlineOf } from "../../language/python/syntax/definitions.js";
import { isPython, parsePython } from "../../language/python/syntax/parse.js";
import { failuresOf, passesOf } from "../../testing/tally.js";
import { isWithin, type Tree, withChanges } from "../../tree/tree.js";
import type { Declared } from "./declared.js";
import { listSuite, type Plan } from "./plan.js";
import { argumentsFor, remedy, type Setup } from "./remedies.js";
import type { SuiteSettings, Trial, TrialRun } from "./trial.js";

/** How a suite is run so that it passes with the fix and fails without it. */
export interface Baselines {
  /** The tree before the fix, with the tests that decide the reward. */
  tree: Tree;
  generated: Tree;
  /** The files of the suite, less those that can't be imported. */
  suite: string[];
  settings: SuiteSettings;
  positive: TrialRun;
  negative: TrialRun;
  /** The tests that the fix makes pass. */
  fixed: string[];
  /** Whether a test is left out for want of a package. */
  lacksPackages: boolean;
}

/** A refusal that other packages in the image might lift. */
export class Unrunnable extends TaskError {}

const LONGEST_SUITE_S = 900;
const MOST_REMEDIES = 6;
const MOST_REPEATS = 4;

/** Runs the suite with the fix and without it. Throws a `TaskError` with the reason if they make no sound task. */
export async function runBaselines(trial: Trial, plan: Plan, declared: Declared, first: Setup): Promise<Baselines> {
  const { layout, fix } = plan;
  const treeFor = ({ generated }: Setup) => withChanges(withChanges(plan.parent, generated), plan.tests);
  let setup = first;
  let settings: SuiteSettings;
  let gold: TrialRun;
  for (let remedies = 0; ; remedies++) {
    const paths = listSuite(layout, treeFor(setup), plan.suite);
    settings = { paths, args: argumentsFor(setup), exclude: [], timeoutS: LONGEST_SUITE_S };
    gold = await trial.run(withChanges(treeFor(setup), fix), settings);
    const mended = remedies < MOST_REMEDIES && remedy(setup, complaints(gold), declared, plan.roots[0] ?? "");
    if (!mended) break;
    setup = mended;
  }
  if (gold.timedOut) throw new TaskError(`its suite takes over ${LONGEST_SUITE_S} s. Name a part of it with --test`);
  if (!gold.finished || passesOf(gold).length === 0) {
    throw new Unrunnable(`with the fix in place, ${gold.problem ?? "no test passes"}`);
  }

  const tree = treeFor(setup);
  const isOwn = await ownTests(plan);
  const failing = [...gold.uncollected.keys(), ...failuresOf(gold)];
  const ownFailing = failing.filter(isOwn);
  if (ownFailing.length > 0) {
    const cause = gold.uncollected.get(ownFailing[0] as string);
    const tests = someOf(ownFailing) + (cause ? ` (${cause})` : "");
    throw new Unrunnable(`tests that it adds or changes fail with the fix in place: ${tests}`);
  }
  // The bug may be a hang.
  settings = { ...settings, timeoutS: Math.max(30, Math.ceil(gold.seconds) * 10) };
  const negative = await trial.run(tree, settings);
  const passedBefore = passesOf(negative).map(([id]) => id);
  const broken = failing.filter((id) => !plan.retired.has(fileOf(id)) && passedBefore.some((each) => covers(id, each)));
  if (broken.length > 0) throw new TaskError(`tests that pass before it fail with the fix in place: ${someOf(broken)}`);

  const suite = plan.suite.filter((path) => ![...gold.uncollected.keys()].some((id) => id && isWithin(path, id)));
  settings = { ...settings, paths: listSuite(layout, tree, suite), exclude: failing };
  const steady = await withoutUnsteady(trial, withChanges(tree, fix), settings, gold);
  const fixed = passesOf(steady.positive).flatMap(([id]) => (negative.tests.get(id)?.outcome === "passed" ? [] : id));
  if (fixed.length === 0) {
    const skipped = [...gold.tests].flatMap(([id, { outcome }]) => (outcome === "skipped" && isOwn(id) ? id : []));
    const reason = "no test shows the bug: all that pass with the fix also pass with it rolled back";
    if (skipped.length > 0) throw new Unrunnable(`${reason}, and these of its own are skipped: ${someOf(skipped)}`);
    throw new TaskError(reason);
  }
  const lacksPackages = failing.length > 0 && /No module named/.test(complaints(gold));
  return { tree, generated: setup.generated, suite, ...steady, negative, fixed, lacksPackages };
}

export function fileOf(id: string): string {
  return id.split("::")[0] as string;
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
): Promise<Pick<Baselines, "settings" | "positive">> {
  let [settings, last] = [first, gold];
  for (let repeat = 0; repeat < MOST_REPEATS; repeat++) {
    const [earlier, run] = [last, await trial.run(tree, settings)];
    if (run.problem) throw new TaskError(`with the fix in place, run a second time, ${run.problem}`);
    const { exclude } = settings;
    const unsteady = [...earlier.tests.keys(), ...run.tests.keys()].flatMap((id) => {
      const [was, is] = [earlier.tests.get(id), run.tests.get(id)];
      if (was?.outcome === is?.outcome || isExcluded(id, exclude)) return [];
      return was && is ? id : withoutParameters(id);
    });
    if (unsteady.length === 0) return { settings, positive: run };
    settings = { ...settings, exclude: [...new Set([...exclude, ...unsteady])] };
    last = run;
  }
  throw new TaskError("its tests don't give the same results twice");
}

/** Whether the commit adds or changes a test, or the file with that id. A test that is only moved is not its own. */
async function ownTests({ parent, tests }: Plan): Promise<(id: string) => boolean> {
  const [old, own] = [new Set<string>(), new Map<string, string>()];
  for (const [path, file] of [...tests].filter(([each]) => isPython(each))) {
    const outline = async (version = parent.get(path)) => {
      const root = version && (await parsePython(version));
      return root ? [...outlineOf(root).definitions].filter(([, { kind }]) => kind === "function") : [];
    };
    for (const [symbol, { hash }] of await outline()) old.add(`${symbol} ${hash}`);
    for (const [symbol, { hash }] of file ? await outline(file) : []) {
      own.set(`${path}::${symbol.replaceAll(".", "::")}`, `${symbol} ${hash}`);
    }
  }
  const ids = [...own].flatMap(([id, version]) => (old.has(version) ? [] : [id, fileOf(id)]));
  return (id) => ids.includes(withoutParameters(id));
}

function complaints(run: TrialRun): string {
  return [run.output, ...run.uncollected.values()].join("\n");
}

function covers(id: string, test: string): boolean {
  return test.startsWith(id) && /^(::|\[|\/|$)/.test(test.slice(id.length));
}

function withoutParameters(id: string): string {
  return id.replace(/(::[^[]*)\[.*/s, "$1");
}

function someOf(ids: readonly string[]): string {
  return ids.slice(0, 5).join(", ") + (ids.length > 5 ? ` and ${ids.length - 5} more` : "");
}
