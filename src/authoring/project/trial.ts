import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { type Reply, type Sandbox, SandboxDied } from "../../sandbox/sandbox.js";
import { taskSchemaV1, taskSchemaV2 } from "../../task/schema.js";
import type { VisibleTask } from "../../task/task.js";
import { DEFAULT_WORKSPACE } from "../../task/workspace.js";
import { emptyRun, type SuiteRun } from "../../testing/results.js";
import type { TestRunner } from "../../testing/runner.js";
import { environmentOf, runnerOf } from "../../testing/runners.js";
import { changesBetween, type Tree } from "../../tree/tree.js";
import type { Setup } from "./ecosystem.js";
import { placedIn } from "./paths.js";

export interface SuiteSettings {
  setup: Setup;
  paths: readonly string[];
  exclude: readonly string[];
  timeoutS: number;
}

export interface TrialRun extends SuiteRun {
  /** Whether the runner got through all the tests that it did load. */
  finished: boolean;
  timedOut: boolean;
  /** The build included. */
  seconds: number;
}

/** A container in which trees are tried. Each is written over the one in its image, so a try costs no build. */
export class Trial implements AsyncDisposable {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly repo: Tree,
  ) {}

  /**
   * Throws a `TaskError` if the Dockerfile doesn't build. A task with this `repo` and no `build` has the same image, which
   * is then built only once.
   */
  static async open(pool: SandboxPool, setup: Setup, repo: Tree): Promise<Trial> {
    const environment = await environmentOf(pool, taskFor(setup, repo, []));
    return new Trial(await environment.reserve("grading").take(), repo);
  }

  async run(tree: Tree, { setup, paths, exclude, timeoutS }: SuiteSettings): Promise<TrialRun> {
    await this.#send({ op: "reset" });
    const written = await this.#send({ op: "write", changes: changesBetween(this.repo, tree) });
    if (written.exitCode !== 0) throw new TaskError(`its tree could not be written: ${written.output}`);
    const start = performance.now();
    const ended = (run: SuiteRun, { output, limit }: Reply): TrialRun => ({
      ...run,
      // Not every runner can leave a test unrun.
      tests: new Map([...run.tests].filter(([id]) => !exclude.includes(id))),
      output,
      finished: run.unfinished === undefined,
      timedOut: limit === "time",
      seconds: (performance.now() - start) / 1000,
    });

    const build = setup.workspace?.build;
    const built = build && (await this.#send({ op: "run", command: build, timeoutS }));
    if (built && built.exitCode !== 0) return ended(emptyRun(`the build (${build}) failed`), built);
    const [task, runner] = [taskFor(setup, tree, paths), runnerFor(setup)];
    const reply = await this.#send({
      op: "test",
      ...runner.suiteCommand(task, { paths, exclude, added: [] }),
      timeoutS,
    });
    return ended(runner.readResults(task, reply), reply);
  }

  /** A file that the last run left in the workspace. Undefined if there is none, or it is larger than `mostBytes`. */
  async read(path: string, mostBytes: number): Promise<Buffer | undefined> {
    return (await this.#send({ op: "read", paths: [path], mostBytes })).files.get(path)?.content;
  }

  [Symbol.asyncDispose](): PromiseLike<void> {
    return this.sandbox[Symbol.asyncDispose]();
  }

  #send: Sandbox["send"] = (request) =>
    this.sandbox.send(request).catch((error) => {
      throw error instanceof SandboxDied ? new TaskError(`while its tests ran, ${error.message}`) : error;
    });
}

export function runnerFor({ tests }: Setup): TestRunner {
  return runnerOf({ tests: { ...tests, public: [] } });
}

export function filesOf(tests: readonly string[], { setup }: SuiteSettings): string[] {
  return [...new Set(tests.flatMap((id) => runnerFor(setup).fileOf(id) ?? []))].sort();
}

/** It has no `build`, so that no tree is tried on what was built from another. */
function taskFor(setup: Setup, repo: Tree, paths: readonly string[]): VisibleTask {
  const { buildFiles, tests } = setup;
  const schema = tests.runner ? taskSchemaV2 : taskSchemaV1;
  return {
    id: "trial",
    spec: "",
    issue: undefined,
    repo,
    image: schema.shape.image.parse(setup.image),
    buildContext: buildFiles.size > 0 ? new Map([...buildFiles, ...placedIn("repo", repo)]) : undefined,
    tests: { ...tests, public: [...paths] },
    editable: undefined,
    limits: schema.shape.limits.parse(setup.limits),
    workspace: { ...DEFAULT_WORKSPACE, activate: setup.workspace?.activate },
  };
}
