import { languageOf } from "../../language/index.js";
import { deriveSeed } from "../../tree/hash.js";
import { type Changes, changesBetween, type Tree, withChanges } from "../../tree/tree.js";
import { depthOf } from "./candidate.js";
import type { Codebase } from "./codebase.js";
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

export interface SplitOptions {
  seed: number;
  suiteSeconds: number;
  /** Default: by the seed. */
  setting?: Setting | undefined;
}

/** Of bugs that one test function catches, so many in a hundred are left overt. */
const OVERT_SHARE = 40;
/** Of the others, so many keep a symptom. */
const SYMPTOM_SHARE = 80;
/** A test function with more failing cases than this shows more than a symptom. */
const MOST_SYMPTOMS = 3;

/** Undefined if the task must be covert, and its tests can't be taken out. */
export async function splitTests(codebase: Codebase, bug: Bug, options: SplitOptions): Promise<Split | undefined> {
  const chance = deriveSeed(options.seed, bug.key, "setting") % 100;
  const symptom = chooseSymptom(codebase, bug);
  const setting = options.setting ?? (!symptom && !bug.parts && chance < OVERT_SHARE ? "overt" : "covert");
  const shown = symptom && chance < SYMPTOM_SHARE ? symptom : [];
  const removal = setting === "covert" && (await withoutCatchingTests(codebase, bug, shown));
  if (removal) return divided(codebase, bug, "covert", removal, shown, options);
  if (options.setting === "covert") return undefined;
  return divided(codebase, bug, "overt", new Map(), [...bug.failures.keys()], options);
}

/** The test function that meets the bug from furthest away, of those that leave each cause a fair hidden test. */
function chooseSymptom(codebase: Codebase, bug: Bug): string[] | undefined {
  const depth = ([test = ""]: string[]) => depthOf(codebase.reach, test, bug.sites) ?? 0;
  // An error's traceback would lead straight to the cause.
  const wrongValue = (tests: string[]) => Number(tests.every((test) => isWrongValue(bug.failures.get(test) ?? "")));
  return [...byFunction(codebase, bug.failures.keys()).values()]
    .filter((tests) => tests.length <= MOST_SYMPTOMS && depth(tests) > 0)
    .filter((tests) => (bug.parts ?? [bug.fair]).every((part) => part.some((test) => !tests.includes(test))))
    .sort((a, b) => wrongValue(b) - wrongValue(a) || depth(b) - depth(a) || a.length - b.length)[0];
}

async function withoutCatchingTests(codebase: Codebase, bug: Bug, shown: string[]): Promise<Changes | undefined> {
  const { tree, reach, project } = codebase;
  const removed = [...bug.failures.keys()].filter((test) => !shown.includes(test));
  const functions = [...byFunction(codebase, removed).values()].map(([test = ""]) => reach.get(test)?.definition);
  const sites = functions.filter((site) => site !== undefined);
  if (sites.length < functions.length) return undefined;
  return languageOf(sites[0]?.file ?? "")?.withoutTests?.(tree, sites, (path) => project.isTest(path));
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
  const deciding = [...new Set([...symptom, ...bug.fair])];
  const { paths, exclude } = settingsFor(codebase, chooseSuite(codebase, bug, deciding, suiteSeconds));
  const hidden = deciding.filter((test) => !symptom.includes(test));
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
