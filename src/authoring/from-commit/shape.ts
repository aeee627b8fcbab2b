import type { SandboxPool } from "../../sandbox/pool.js";
import { passesOf, tally } from "../../testing/tally.js";
import { isWithin, type Tree, withChanges } from "../../tree/tree.js";
import type { Setup } from "../project/ecosystem.js";
import { isExcluded } from "../project/healthy.js";
import { folderOf } from "../project/paths.js";
import { runnerFor, Trial, type TrialRun } from "../project/trial.js";
import { trim } from "../trim.js";
import type { Baselines } from "./baselines.js";
import { type Plan, visibleTree } from "./plan.js";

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
  /** Those tests, if there are hidden ones too. */
  symptom: string[];
}

/** The shape as far as it can be told with no run. `suite` are the test files that count. */
export function plainShape(plan: Plan, setup: Setup, suite: readonly string[]): Shape {
  const { project, covert } = plan;
  const overlay: Tree = new Map([...plan.tests].flatMap(([path, file]) => (covert && file ? [[path, file]] : [])));
  const wholeRepo = visibleTree(plan, setup);
  const publicFiles = plan.publicSuite.filter((path) => suite.includes(path));
  const hidden = suite.filter((path) => overlay.has(path));
  return {
    wholeRepo,
    repo: wholeRepo,
    overlay,
    public: project.listSuite(wholeRepo, publicFiles),
    hidden,
    showsBug: !covert,
    symptom: [],
  };
}

export async function shapeTask(pool: SandboxPool, plan: Plan, found: Baselines, trimmed: boolean): Promise<Shape> {
  const { fix, covert } = plan;
  const { setup } = found.settings;
  const whole = plainShape(plan, setup, found.suite);
  if (!covert && !trimmed) return whole;

  const { wholeRepo, overlay, public: paths, hidden: changed } = whole;
  await using trial = await Trial.open(pool, setup, wholeRepo);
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
  const fixedFiles = [...new Set(found.fixed.flatMap((id) => runnerFor(setup).fileOf(id) ?? paths))];
  const symptom = publicRuns ? tally(passesOf(publicRuns.gold), publicRuns.before).failed : [];
  return {
    ...whole,
    repo,
    symptom,
    hidden: !covert ? [] : changed.length > 0 ? changed : fixedFiles,
    showsBug: !publicRuns || symptom.length > 0,
  };
}

function alike(run: TrialRun, model: TrialRun, { settings }: Baselines): boolean {
  const summary = ({ tests, uncollected, finished }: TrialRun) => {
    const counts = (id: string) => !isExcluded(id, settings.exclude);
    const results = [...tests].flatMap(([id, { outcome }]) => (counts(id) ? `${id} ${outcome}` : []));
    return JSON.stringify([finished, results.sort(), [...uncollected.keys()].filter(counts)]);
  };
  return summary(run) === summary(model);
}

/** The suite and its settings, the files of the fix, and all that these need before the fix or after it. */
function keptFiles({ project, fix }: Plan, found: Baselines, repo: Tree): (path: string) => boolean {
  const { setup } = found.settings;
  const { isConfiguration } = runnerFor(setup).conventions;
  const governsSuite = (path: string) =>
    isConfiguration(path) && found.suite.some((each) => isWithin(each, folderOf(path)));
  const seeds = [...found.suite, ...fix.keys(), ...setup.generated.keys(), ...[...repo.keys()].filter(governsSuite)];
  const needs = [repo, withChanges(found.tree, fix)].map((tree) => {
    if (project.neededWith) return project.neededWith(tree, seeds);
    const imported = project.importClosure(tree, seeds);
    return (path: string) => imported.has(path);
  });
  return (path) => needs.some((isNeeded) => isNeeded(path));
}
