import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { type Reply, type Sandbox, SandboxDied } from "../../sandbox/sandbox.js";
import { taskSchemaV1, taskSchemaV2 } from "../../task/schema.js";
import type { VisibleTask } from "../../task/task.js";
import { DEFAULT_WORKSPACE } from "../../task/workspace.js";
import { emptyRun, type SuiteRun } from "../../testing/results.js";
import type { TestRunner } from "../../testing/runner.js";
import { environmentOf, runnerOf } from "../../testing/runners.js";
import { type Tree, textFile } from "../../tree/tree.js";
import type { Setup } from "./ecosystem.js";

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

const PLACEHOLDER = ".trial";

/** A container in which any tree can be tried. Its image holds the dependencies and no tree, so a tree costs no build. */
export class Trial implements AsyncDisposable {
  private constructor(private readonly sandbox: Sandbox) {}

  /** Throws a `TaskError` if the Dockerfile doesn't build. */
  static async open(pool: SandboxPool, setup: Setup): Promise<Trial> {
    const task = taskFor(setup, new Map([[PLACEHOLDER, textFile("")]]), []);
    return new Trial(await (await environmentOf(pool, task)).reserve("grading").take());
  }

  async run(tree: Tree, { setup, paths, exclude, timeoutS }: SuiteSettings): Promise<TrialRun> {
    await this.#send({ op: "reset" });
    const written = await this.#send({ op: "write", changes: new Map([[PLACEHOLDER, null], ...tree]) });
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

/** It has no `build`, since the image is built with no tree. */
function taskFor(setup: Setup, repo: Tree, paths: readonly string[]): VisibleTask {
  const { buildFiles, tests } = setup;
  const schema = tests.runner ? taskSchemaV2 : taskSchemaV1;
  return {
    id: "trial",
    spec: "",
    issue: undefined,
    repo,
    image: schema.shape.image.parse(setup.image),
    buildContext: buildFiles.size > 0 ? new Map(buildFiles).set(`repo/${PLACEHOLDER}`, textFile("")) : undefined,
    tests: { ...tests, public: [...paths] },
    editable: undefined,
    limits: schema.shape.limits.parse(setup.limits),
    workspace: { ...DEFAULT_WORKSPACE, activate: setup.workspace?.activate },
  };
}
