import { languageOf } from "../../language/index.js";
import { type Changes, changesBetween, type Tree, withChanges } from "../../tree/tree.js";
import { definitionsOf, depthOf } from "./candidate.js";
import type { Codebase } from "./codebase.js";
import type { Dropped } from "./drops.js";
import { type Bug, byFunction, isWrongValue } from "./screen.js";
import { chooseSuite, settingsFor } from "./suite.js";

export type Setting = "overt" | "covert";

/** A bug, with its tests divided into what the agent sees and what it doesn't. */
export interface Split {
  bug: Bug;
  setting: Setting;
  /** What the agent sees. */
  repo: Tree;
  /** The test files as they were before any test was taken out. */
  overlay: Tree;
  gold: Changes;
  publicPaths: string[];
  hiddenPaths: string[];
  exclude: readonly string[];
  /** The tests in `repo` that fail. */
  symptom: string[];
  /** The counted tests that the fix makes pass. */
  deciding: string[];
}

/** The ways to divide one bug's tests. */
export interface Splits {
  bug: Bug;
  /** Covert, each with another symptom, the best first. One is used only if a trap is proved for it. */
  withSymptom: Split[];
  /** Overt, or covert with no symptom. Undefined if that is not wanted. */
  otherwise: Split | undefined;
}

export interface SplitOptions {
  suiteSeconds: number;
  /** `surface` is covert, with a symptom and a proved trap. Default: the first of `surface`, `covert` and `overt` that a bug allows. */
  setting?: Setting | "surface" | undefined;
}

/** A test function with more failing cases than this shows more than a symptom. */
const MOST_SYMPTOMS = 3;
/** So many of a bug's tests are tried as its symptom, until one leads to a trap. */
const MOST_SPLITS = 3;
/** Each hidden test is a risk of asking for what no document says. So each cause gets a few, and plain ones. */
const MOST_HIDDEN = 3;
const MOST_PARTICULAR = 3;

export async function splitTests(codebase: Codebase, bug: Bug, options: SplitOptions): Promise<Splits | Dropped> {
  const { setting } = options;
  const overt = () => divided(codebase, bug, "overt", new Map(), [...bug.failures.keys()], options);
  const covert = async (shown: string[]) => {
    const removal = await withoutCatchingTests(codebase, bug, shown);
    return removal && divided(codebase, bug, "covert", removal, shown, options);
  };
  const canHide = plainTests(codebase, bug, []).every((tests) => tests.length > 0);
  if (setting ? setting === "overt" : !canHide) return { bug, withSymptom: [], otherwise: overt() };
  if (!canHide) return { dropped: "undocumented" };

  const symptoms = (await possibleSymptoms(codebase, bug)).slice(0, MOST_SPLITS);
  const withSymptom = (await Promise.all(symptoms.map(covert))).flatMap((split) => split ?? []);
  const otherwise = setting === "surface" ? undefined : ((await covert([])) ?? (setting ? undefined : overt()));
  if (withSymptom.length > 0 || otherwise) return { bug, withSymptom, otherwise };
  return { dropped: setting === "surface" ? "no_trap" : "still_shown" };
}

/**
 * The test functions that meet the bug from above, and that leave each cause a fair hidden test. A wrong value comes
 * first, since an error's traceback leads straight to the cause. Then a short test, which shows one case of the bug and
 * so can be quieted by a false fix.
 */
async function possibleSymptoms(codebase: Codebase, bug: Bug): Promise<string[][]> {
  const { tree, reach } = codebase;
  const ranked: { tests: string[]; crashes: number; size: number }[] = [];
  for (const tests of byFunction(codebase, bug.failures.keys()).values()) {
    const [first = ""] = tests;
    const [depth = 0, site] = [depthOf(reach, first, bug.sites), reach.get(first)?.definition];
    const leavesHidden = plainTests(codebase, bug, tests).every((others) => others.length > 0);
    const span = site && (await definitionsOf(tree, site.file))?.get(site.symbol)?.spans[0];
    if (!span || tests.length > MOST_SYMPTOMS || depth === 0 || !leavesHidden) continue;
    const crashes = Number(tests.some((test) => !isWrongValue(bug.failures.get(test) ?? "")));
    ranked.push({ tests, crashes, size: (tests.length * (span.endLine - span.startLine + 1)) / depth });
  }
  return ranked.sort((a, b) => a.crashes - b.crashes || a.size - b.size).map(({ tests }) => tests);
}

async function withoutCatchingTests(codebase: Codebase, bug: Bug, shown: string[]): Promise<Changes | undefined> {
  const { tree, reach, project } = codebase;
  const removed = [...bug.failures.keys()].filter((test) => !shown.includes(test));
  const functions = [...byFunction(codebase, removed).values()].map(([test = ""]) => reach.get(test)?.definition);
  const sites = functions.filter((site) => site !== undefined);
  if (sites.length < functions.length) return undefined;
  return languageOf(sites[0]?.file ?? "")?.withoutTests?.(tree, sites, (path) => project.isTest(path));
}

/** For each cause, the tests that would be hidden beside this symptom. */
function plainTests(codebase: Codebase, bug: Bug, symptom: readonly string[]): string[][] {
  const particularity = ([test = ""]: string[]) => codebase.docs.particularity(test);
  return (bug.parts ?? [bug.fair]).map((part) => {
    const unseen = part.filter((test) => !symptom.includes(test) && particularity([test]) < Infinity);
    return [...byFunction(codebase, unseen).values()]
      .sort((a, b) => particularity(a) - particularity(b))
      .filter((tests, at) => at === 0 || (at < MOST_HIDDEN && particularity(tests) <= MOST_PARTICULAR))
      .flat();
  });
}

function divided(
  codebase: Codebase,
  bug: Bug,
  setting: Setting,
  removal: Changes,
  symptom: string[],
  { suiteSeconds }: SplitOptions,
): Split {
  const { tree, fileOf } = codebase;
  const healthy = withChanges(tree, removal);
  const repo = withChanges(healthy, bug.changes);
  const hidden = [...new Set(plainTests(codebase, bug, symptom).flat())];
  const deciding = [...symptom, ...hidden];
  const { paths, exclude } = settingsFor(codebase, chooseSuite(codebase, bug, deciding, suiteSeconds));
  return {
    bug,
    setting,
    repo,
    overlay: new Map([...tree].filter(([path]) => removal.has(path))),
    gold: changesBetween(repo, healthy),
    publicPaths: paths.filter((path) => repo.has(path)),
    hiddenPaths: [...new Set(hidden.map(fileOf))].sort(),
    exclude,
    symptom,
    deciding,
  };
}
