import { TaskError } from "../../errors.js";
import type { SandboxPool } from "../../sandbox/pool.js";
import { type Sandbox, SandboxDied } from "../../sandbox/sandbox.js";
import { taskSchemaV1 } from "../../task/schema.js";
import type { VisibleTask } from "../../task/task.js";
import { pytestRunner } from "../../testing/pytest/runner.js";
import type { SuiteRun } from "../../testing/results.js";
import { environmentOf } from "../../testing/runners.js";
import { type Tree, textFile } from "../../tree/tree.js";

export interface SuiteSettings {
  paths: readonly string[];
  args: readonly string[];
  exclude: readonly string[];
  timeoutS: number;
}

export interface TrialRun extends SuiteRun {
  /** Whether pytest got through all that it did collect. */
  finished: boolean;
  timedOut: boolean;
  seconds: number;
}

const PLACEHOLDER = ".trial";

/** A container in which any tree can be tried. Its image holds the dependencies and no tree, so a tree costs no build. */
export class Trial implements AsyncDisposable {
  private constructor(
    private readonly sandbox: Sandbox,
    private readonly task: VisibleTask,
  ) {}

  /** Throws a `TaskError` if the Dockerfile doesn't build. */
  static async open(pool: SandboxPool, dockerfile: string | undefined, env: Record<string, string>): Promise<Trial> {
    const task: VisibleTask = {
      id: "trial",
      spec: "",
      issue: undefined,
      repo: new Map([[PLACEHOLDER, textFile("")]]),
      image: taskSchemaV1.shape.image.parse(undefined),
      buildContext: dockerfile === undefined ? undefined : new Map([["Dockerfile", textFile(dockerfile)]]),
      tests: { public: [], env, args: [] },
      editable: undefined,
      limits: taskSchemaV1.shape.limits.parse(undefined),
    };
    return new Trial(await (await environmentOf(pool, task)).reserve("grading").take(), task);
  }

  async run(tree: Tree, { paths, args, exclude, timeoutS }: SuiteSettings): Promise<TrialRun> {
    await this.#send({ op: "reset" });
    const written = await this.#send({ op: "write", changes: new Map([[PLACEHOLDER, null], ...tree]) });
    if (written.exitCode !== 0) throw new TaskError(`its tree could not be written: ${written.output}`);
    const task = { ...this.task, tests: { ...this.task.tests, args: [...args] } };
    const start = performance.now();
    const reply = await this.#send({
      op: "test",
      ...pytestRunner.suiteCommand(task, { paths, exclude, added: [] }),
      timeoutS,
    });
    const run = pytestRunner.readResults(task, reply);
    return {
      ...run,
      output: reply.output,
      finished: run.unfinished === undefined,
      timedOut: reply.limit === "time",
      seconds: (performance.now() - start) / 1000,
    };
  }

  [Symbol.asyncDispose](): PromiseLike<void> {
    return this.sandbox[Symbol.asyncDispose]();
  }

  #send: Sandbox["send"] = (request) =>
    this.sandbox.send(request).catch((error) => {
      throw error instanceof SandboxDied ? new TaskError(`while its tests ran, ${error.message}`) : error;
    });
}
