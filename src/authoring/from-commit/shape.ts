import { posix } from "node:path";
import { isPython } from "../../language/python/syntax/parse.js";
import { isRunnerFile } from "../../testing/pytest/conventions.js";
import { passesOf, tally } from "../../testing/tally.js";
import { ancestorsOf, isWithin, type Tree, withChanges } from "../../tree/tree.js";
import { trim } from "../trim.js";
import { fileOf, isExcluded } from "./baselines.js";
import type { Environment } from "./environment.js";
import { listSuite, type Plan } from "./plan.js";
import { folderOf, importClosure, isPackage } from "./python.js";
import type { Trial, TrialRun } from "./trial.js";

/** What the agent sees, and what is hidden from it. */
export interface Shape {
  /** Before it was trimmed. */
  wholeRepo: Tree;
  repo: Tree;
  overlay: Tree;
  public: string[];
  hidden: string[];
  /** Whether a public test fails that the fix makes pass. */
  showsBug: boolean;
}

const SHARED_MODULE = /^_*(utils?|helpers?|compat|common|base|core|constants|errors|exceptions|types|typing)\.py$/;

export async function shapeTask(
  open: () => Promise<Trial>,
  plan: Plan,
  found: Environment,
  trimmed: boolean,
): Promise<Shape> {
  const { layout, fix, covert } = plan;
  const overlay: Tree = new Map([...plan.tests].flatMap(([path, file]) => (covert && file ? [[path, file]] : [])));
  const wholeRepo = covert ? withChanges(plan.parent, found.generated) : found.tree;
  const publicFiles = plan.publicSuite.filter((path) => found.suite.includes(path));
  const paths = listSuite(layout, wholeRepo, publicFiles);
  const whole = { wholeRepo, repo: wholeRepo, overlay, public: paths, hidden: [], showsBug: true };
  if (!covert && !trimmed) return whole;

  await using trial = await open();
  const runPublic = (tree: Tree) => trial.run(tree, { ...found.settings, paths });
  const publicRuns = covert && {
    gold: await runPublic(withChanges(wholeRepo, fix)),
    before: await runPublic(wholeRepo),
  };

  // A smaller tree must give each test the result that it had: data that is gone can make tests vanish or skip.
  const holds = async (repo: Tree) => {
    const tree = withChanges(repo, overlay);
    return (
      alike(await trial.run(withChanges(tree, fix), found.settings), found.positive, found) &&
      alike(await trial.run(tree, found.settings), found.negative, found) &&
      (!publicRuns || alike(await runPublic(repo), publicRuns.before, found))
    );
  };
  const repo = trimmed ? await trim(wholeRepo, keptFiles(plan, found, wholeRepo), holds) : wholeRepo;
  const changed = found.suite.filter((path) => overlay.has(path));
  return {
    ...whole,
    repo,
    hidden: !covert ? [] : changed.length > 0 ? changed : [...new Set(found.fixed.map(fileOf))],
    showsBug: !publicRuns || tally(passesOf(publicRuns.gold), publicRuns.before).failed.length > 0,
  };
}

function alike(run: TrialRun, model: TrialRun, { settings }: Environment): boolean {
  const summary = ({ tests, uncollected, finished }: TrialRun) => {
    const counts = (id: string) => !isExcluded(id, settings.exclude);
    const results = [...tests].flatMap(([id, { outcome }]) => (counts(id) ? `${id} ${outcome}` : []));
    return JSON.stringify([finished, results.sort(), [...uncollected.keys()].filter(counts)]);
  };
  return summary(run) === summary(model);
}

/** The suite, and the source that any correct fix may build on, whether or not the tests reach it. */
function keptFiles({ layout, fix, roots }: Plan, found: Environment, repo: Tree): (path: string) => boolean {
  const governsSuite = (path: string) =>
    isRunnerFile(path) && found.suite.some((each) => isWithin(each, folderOf(path)));
  const nearFix = (path: string) => [...fix.keys()].some((each) => isWithin(each, folderOf(path)));
  const seeds = [
    ...found.suite,
    ...fix.keys(),
    ...found.generated.keys(),
    ...[...repo.keys()].filter(
      (path) =>
        governsSuite(path) || (SHARED_MODULE.test(posix.basename(path)) && layout.isSourceCode(path) && nearFix(path)),
    ),
  ];
  const inits = seeds.flatMap(ancestorsOf).map((folder) => `${folder}/__init__.py`);
  const trees = [repo, withChanges(found.tree, fix)];
  const kept = new Set(trees.flatMap((tree) => [...importClosure(tree, roots, [...seeds, ...inits])]));
  const isPackageData = (path: string) => {
    const owner = ancestorsOf(path).findLast((folder) => isPackage(repo, folder));
    return !isPython(path) && !layout.isTest(path) && kept.has(`${owner}/__init__.py`);
  };
  return (path) => kept.has(path) || isPackageData(path);
}
