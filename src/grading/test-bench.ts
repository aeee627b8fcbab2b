import { InfrastructureError } from "../errors.js";
import type { Reservation } from "../sandbox/reservation.js";
import { type Sandbox, SandboxDied } from "../sandbox/sandbox.js";
import { ServiceError, startServices } from "../sandbox/services.js";
import { workspaceOf } from "../task/workspace.js";
import { type Arrangement, type Bench, type Defences, type Mode, NO_CHANGE, PLAIN } from "../testing/defences.js";
import { arrangePlanted } from "../testing/planted.js";
import { emptyRun, errorLine, type SuiteRun } from "../testing/results.js";
import { holds } from "../tree/folders.js";
import { type Changes, withChanges } from "../tree/tree.js";
import type { GradingScope } from "./scope.js";

const MOST_LOSSES = 8;

/** What one run lays over the pristine tree, and runs. */
interface RunPlan {
  changes: Changes;
  /** The patch is the task's own. */
  own?: boolean;
  /** The hidden files are laid over the changes. */
  hidden?: boolean;
  paths: readonly string[];
  mode: Mode;
  /** The run decides a reward, so it has the runner's planted tests. */
  decides?: boolean;
  /** The changes include those to frozen files. */
  asLeft?: boolean;
}

/** The tree could not be made ready for its tests. The patch is at fault, or the task if it is the gold patch. */
class NotRun extends Error {}

/** One grading's container. Each run in it starts from the pristine tree and empty scratch folders. */
export class TestBench implements Bench {
  #used = false;
  /** Whether every run so far has had the gold patch or no change, as the task itself gives them. */
  #ownCode = true;

  constructor(
    private readonly sandbox: Sandbox,
    readonly scope: GradingScope,
  ) {}

  /** If the container dies, starts again in a fresh one. Throws `SandboxDied` if that dies too: the patch's doing. */
  static async use<T>(sandboxes: Reservation, scope: GradingScope, work: (bench: TestBench) => Promise<T>): Promise<T> {
    for (let deaths = 0, losses = 0; ; ) {
      await using sandbox = await sandboxes.take();
      try {
        return await work(new TestBench(sandbox, scope));
      } catch (error) {
        sandboxes.pool.signal.throwIfAborted();
        const again =
          error instanceof SandboxDied ? ++deaths < 2 : error instanceof InfrastructureError && ++losses < MOST_LOSSES;
        if (!again) throw error;
      }
    }
  }

  /** The runner's defences, or why they can't be used on this task. */
  get defences(): { available: true; defences: Defences } | { available: false; why: string } {
    const { defences, plant } = this.scope.runner;
    const { noTestServer } = this.sandbox;
    const lack = plant ? "has planted tests, but no guards" : "has no guards";
    if (!defences) return { available: false, why: `its test runner ${lack}` };
    if (noTestServer === undefined) return { available: true, defences };
    return { available: false, why: `the test server can't start: ${errorLine(noTestServer)}` };
  }

  /** A run that decides the reward: public and hidden tests together, with the overlay laid over the tree. */
  runAll(changes: Changes, mode: Mode): Promise<SuiteRun> {
    return this.#run({ ...this.#graded(changes), hidden: true, paths: this.#allPaths, mode, decides: true });
  }

  /** The same tests, with all of the patch that the hidden files don't replace. This never decides a reward. */
  runUnfrozen(changes: Changes): Promise<SuiteRun> {
    return this.#run({ changes, hidden: true, paths: this.#allPaths, mode: PLAIN, asLeft: true });
  }

  /** The frozen public tests with no hidden file. This gives the public figures, and never decides a reward. */
  async runPublic(changes: Changes): Promise<SuiteRun> {
    const paths = this.scope.task.visible.tests.public;
    return paths.length === 0 ? emptyRun() : this.#run({ ...this.#graded(changes), paths, mode: PLAIN });
  }

  /** The public tests as the agent would have seen them last. This explains a verdict, and never decides one. */
  runAsLeft(changes: Changes): Promise<SuiteRun> {
    const { repo, tests } = this.scope.task.visible;
    const left = withChanges(repo, changes);
    const paths = tests.public.filter((path) => holds(left, path));
    return this.#run({ changes, paths, mode: PLAIN, asLeft: true });
  }

  /** The task's own patches are told by identity. One that comes from elsewhere is never trusted, whatever it holds. */
  #graded(changes: Changes): Pick<RunPlan, "changes" | "own"> {
    return { changes: this.scope.graded(changes), own: changes === this.scope.gold || changes === NO_CHANGE };
  }

  get #allPaths(): string[] {
    const { visible, hidden } = this.scope.task;
    return [...visible.tests.public, ...hidden.tests];
  }

  async #run(plan: RunPlan): Promise<SuiteRun> {
    const { sandbox, scope } = this;
    const { task, runner, goldTree } = scope;
    const { changes, mode } = plan;
    this.#ownCode &&= plan.own ?? false;
    const arrangement = await this.#arrange(plan);
    try {
      const written = await this.#layOut(
        plan,
        new Map([...(plan.hidden ? scope.hiddenChanges : []), ...(arrangement?.files ?? [])]),
      );
      if (arrangement) await sandbox.send({ op: "access", entries: arrangement.access(written) });
      await startServices(sandbox, task.visible, arrangement?.serviceUser);
    } catch (error) {
      if (error instanceof NotRun || error instanceof ServiceError) return emptyRun(error.message);
      throw error;
    }
    const command = runner.suiteCommand(task.visible, {
      ownCode: this.#ownCode,
      paths: arrangement?.paths ?? plan.paths,
      added: [...changes.keys()].filter((path) => !task.visible.repo.has(path) && !goldTree.has(path)),
      exclude: [...task.hidden.exclude, ...scope.sourceNamedLikeTests(changes)],
      defence: mode.name === "plain" ? undefined : { name: mode.name, settings: arrangement?.settings ?? {} },
    });
    const timeoutS = task.visible.limits.suite_timeout_s + (arrangement?.extraSeconds ?? 0);
    const reply = await sandbox.send({ op: "test", ...command, timeoutS, stallS: arrangement?.stallSeconds });
    const run = runner.readResults(task.visible, reply);
    return scope.counted(arrangement?.review?.(run) ?? run);
  }

  async #arrange({ changes, mode, paths, decides }: RunPlan): Promise<Arrangement | undefined> {
    const { defences, scope } = this;
    const { visible, hidden, hash: seed } = scope.task;
    const plan = () => {
      const { path: workspace } = workspaceOf(visible);
      return {
        workspace,
        repo: visible.repo,
        changes,
        overlay: hidden.overlay,
        frozen: scope.frozenFiles,
        paths,
        seed,
      };
    };
    if (mode.name === "plain") {
      const planted = decides ? await scope.runner.plant?.(visible, plan()) : undefined;
      return planted && arrangePlanted(planted);
    }
    // The server did start when the task was prepared, so no patch is to blame.
    if (!defences.available) throw new InfrastructureError(defences.why);
    return defences.defences.arrange(mode, plan());
  }

  /** Writes the patch, builds it, and writes the tests. Gives the modes of the files that the first two wrote. */
  async #layOut({ changes, asLeft }: RunPlan, tests: Changes): Promise<Map<string, string>> {
    const { sandbox, scope } = this;
    const { visible } = scope.task;
    const { build } = workspaceOf(visible);
    if (this.#used) await sandbox.send({ op: "reset" });
    this.#used = true;
    const written = new Map([...changes].flatMap(([path, file]) => (file ? [[path, file.mode]] : [])));
    // A build runs the patch's code, so it sees the hidden tests only if it may have to compile them.
    await this.#write(build && !scope.runner.buildsTests ? changes : new Map([...changes, ...tests]));
    if (!build) return written;

    const reply = await sandbox.send({
      op: "run",
      command: build,
      timeoutS: visible.limits.suite_timeout_s,
      scan: true,
    });
    if (reply.exitCode !== 0) {
      throw new NotRun(
        `the build ${reply.limit ? `was ended at its ${reply.limit} limit` : `failed: ${errorLine(reply.output)}`}`,
      );
    }
    const mayNotTouch = asLeft ? () => false : scope.frozenForBuild(changes);
    for (const { path, mode } of reply.changed) if (mode && !mayNotTouch(path)) written.set(path, mode);
    const restored = await sandbox.send({
      op: "restore",
      paths: reply.changed.map(({ path }) => path).filter(mayNotTouch),
    });
    if (restored.exitCode !== 0)
      throw new NotRun(`the tests could not be restored after the build: ${restored.output}`);
    await this.#write(new Map([...[...changes].filter(([path]) => mayNotTouch(path)), ...tests]));
    return written;
  }

  async #write(changes: Changes): Promise<void> {
    const { exitCode, output, cleared } = await this.sandbox.send({ op: "write", changes });
    if (exitCode !== 0 || cleared)
      throw new NotRun(`the tree could not be written: ${output || "it is past its disk limit"}`);
  }
}
