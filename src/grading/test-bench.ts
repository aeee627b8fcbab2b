import { pathArguments, pytestJob } from "../episode/pytest-job.js";
import { InfrastructureError } from "../errors.js";
import type { SandboxPool } from "../sandbox/pool.js";
import { type PytestJob, type Sandbox, SandboxDied } from "../sandbox/sandbox.js";
import { isTestModule } from "../task/test-files.js";
import { ancestorsOf, type Changes, type Tree, withChanges } from "../task/tree.js";
import { isRunnerFile } from "./frozen.js";
import { arrangeGuarded } from "./guarded/arrange.js";
import { type Arrangement, type Mode, PLAIN, type SuitePlan } from "./modes.js";
import { readResults, type SuiteRun } from "./results.js";
import type { Rules } from "./rules.js";
import { arrangeSealed } from "./sealed/arrange.js";

/** A grading needs every test's result, and no traceback. */
const GRADING_ARGS = ["-q", "--tb=line", "--maxfail=0", "--continue-on-collection-errors"];
const MOST_LOSSES = 8;

/** One grading's container. Each run in it starts from the pristine tree and empty scratch folders. */
export class TestBench {
  #used = false;

  private constructor(
    private readonly sandbox: Sandbox,
    readonly rules: Rules,
  ) {}

  /** If the container dies, starts again in a fresh one. Throws `SandboxDied` if that dies too: the patch's doing. */
  static async use<T>(pool: SandboxPool, rules: Rules, work: (bench: TestBench) => Promise<T>): Promise<T> {
    for (let deaths = 0, losses = 0; ; ) {
      await using sandbox = await pool.take(rules.task.visible, "grading");
      try {
        return await work(new TestBench(sandbox, rules));
      } catch (error) {
        pool.signal.throwIfAborted();
        const again =
          error instanceof SandboxDied ? ++deaths < 2 : error instanceof InfrastructureError && ++losses < MOST_LOSSES;
        if (!again) throw error;
      }
    }
  }

  /** Whether the hidden files can change what a public test does, so that the public figures need their own run. */
  static overlayDisturbs({ task }: Rules): boolean {
    return [...task.hidden.overlay.keys()].some(
      (path) => task.visible.repo.has(path) || isRunnerFile(path) || path.endsWith("/__init__.py"),
    );
  }

  /** A run that decides the reward: public and hidden tests together, with the overlay laid over the tree. */
  runAll(changes: Changes, mode: Mode): Promise<SuiteRun> {
    const { visible, hidden } = this.rules.task;
    return this.#run(this.rules.graded(changes), hidden.overlay, [...visible.tests.public, ...hidden.tests], mode);
  }

  /** The frozen public tests with no hidden file. This gives the public figures, and never decides a reward. */
  runPublic(changes: Changes): Promise<SuiteRun> {
    return this.#run(this.rules.graded(changes), new Map(), this.rules.task.visible.tests.public, PLAIN);
  }

  /** The public tests as the agent would have seen them last. This explains a verdict, and never decides one. */
  runAsLeft(changes: Changes): Promise<SuiteRun> {
    const { repo, tests } = this.rules.task.visible;
    const left = new Set([...withChanges(repo, changes).keys()].flatMap((path) => [path, ...ancestorsOf(path)]));
    return this.#run(
      changes,
      new Map(),
      tests.public.filter((path) => left.has(path)),
      PLAIN,
    );
  }

  async #run(changes: Changes, overlay: Tree, listed: readonly string[], mode: Mode): Promise<SuiteRun> {
    const { task, goldTree } = this.rules;
    const paths = withoutRepeats(listed);
    const arrangement = await arrange(mode, { rules: this.rules, overlay, paths });
    const files = new Map([...changes, ...overlay, ...(arrangement.files ?? [])]);
    const written = await this.sandbox.send({ op: this.#used ? "reset" : "write", changes: files });
    this.#used = true;
    if (written.exitCode !== 0)
      return { ...readResults(written), problem: `the tree could not be written: ${written.output}` };
    const job: PytestJob = {
      ...pytestJob(task.visible, [...GRADING_ARGS, ...pathArguments(arrangement.paths ?? paths)]),
      mode: mode.name,
      added: [...changes.keys()].filter((path) => !task.visible.repo.has(path) && !goldTree.has(path)),
      exclude: [...task.hidden.exclude, ...this.rules.sourceNamedLikeTests(changes)],
      settings: arrangement.settings,
    };
    const timeoutS = task.visible.limits.suite_timeout_s + (arrangement.extraSeconds ?? 0);
    const run = readResults(await this.sandbox.send({ op: "pytest", job, timeoutS, stallS: arrangement.stallSeconds }));
    return arrangement.review?.(run) ?? run;
  }
}

async function arrange(mode: Mode, plan: SuitePlan): Promise<Arrangement> {
  if (mode.name === "plain") return {};
  return mode.name === "sealed" ? arrangeSealed(plan, mode) : arrangeGuarded(plan, mode.profile);
}

/** Given a folder and a file in it, pytest runs the file twice or, in some versions, the rest of the folder never. */
function withoutRepeats(paths: readonly string[]): string[] {
  const collectedAnyway = (path: string) =>
    (isTestModule(path) || !path.includes(".")) && ancestorsOf(path).some((folder) => paths.includes(folder));
  return [...new Set(paths)].filter((path) => !collectedAnyway(path));
}
