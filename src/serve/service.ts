import { randomBytes } from "node:crypto";
import { Distractor, type DistractorMode } from "../distractor/distractor.js";
import { RepairEnv } from "../episode/env.js";
import { messageOf } from "../errors.js";
import { Evaluator } from "../grading/evaluator.js";
import type { SandboxOptions } from "../sandbox/backend.js";
import { SandboxPool } from "../sandbox/pool.js";
import { deriveSeed } from "../task/hash.js";
import { loadTasks } from "../task/load.js";
import type { Task } from "../task/task.js";
import { Refusal } from "./messages.js";

export interface ServiceOptions extends SandboxOptions {
  tasks?: readonly (string | Task)[] | undefined;
  distractor?: DistractorMode | undefined;
  distractorModel?: string | undefined;
  /** For a reset that doesn't say. */
  revealIssue?: boolean | undefined;
  maxSteps?: number | undefined;
  maxSeconds?: number | undefined;
  acceptDisputed?: boolean | undefined;
  maxSessions: number;
  idleSeconds: number;
  /** For the operator: it may be told of layer C. */
  log(line: string): void;
}

/** What the sessions of one server share, whichever protocol they speak. */
export class Service implements AsyncDisposable {
  readonly evaluator: Evaluator;
  #sessions = 0;

  private constructor(
    readonly options: ServiceOptions,
    readonly tasks: readonly Task[],
    /** The value of its containers' run label. */
    readonly runId: string,
    private readonly pool: SandboxPool,
  ) {
    this.evaluator = new Evaluator({ pool, acceptDisputed: options.acceptDisputed });
  }

  static async open(options: ServiceOptions, signal?: AbortSignal): Promise<Service> {
    const tasks = await loadTasks(options.tasks);
    // What a task can't serve is refused now, and not at some later reset.
    for (const task of tasks) distractorFor(task, options, 0);
    const runId = randomBytes(6).toString("hex");
    return new Service(options, tasks, runId, await SandboxPool.open(options, runId, signal));
  }

  /** Takes a place for one session, and gives the function that frees it. */
  admit(): () => void {
    const { maxSessions } = this.options;
    if (this.#sessions >= maxSessions) {
      throw new Refusal("CAPACITY_REACHED", `the server is at its limit of ${maxSessions} sessions`);
    }
    this.#sessions++;
    return () => void this.#sessions--;
  }

  pick(id: string | null | undefined, seed: number): Task {
    const { tasks } = this;
    const task = typeof id === "string" ? tasks.find((each) => each.id === id) : tasks[seed % tasks.length];
    if (!task) throw new Refusal("VALIDATION_ERROR", `reset: task: there is no task ${JSON.stringify(id)}`);
    return task;
  }

  /** Its advice is that of the first attempt in a run with this seed. */
  newEnv(task: Task, seed: number, revealIssue: boolean | undefined, signal: AbortSignal): RepairEnv {
    const { options, pool } = this;
    return new RepairEnv(task.visible, {
      pool,
      distractor: distractorFor(task, options, deriveSeed(seed, task.id, 1), signal),
      revealIssue: revealIssue ?? options.revealIssue,
      maxSteps: options.maxSteps,
      maxSeconds: options.maxSeconds,
    });
  }

  /** Keeps a fault's cause for the operator, and gives what a client may be told of it. */
  conceal(error: unknown, told = "the server failed"): Refusal {
    if (error instanceof Refusal) return error;
    if (!this.pool.signal.aborted) this.options.log(`${told}: ${messageOf(error)}`);
    return new Refusal("EXECUTION_ERROR", `${told}; the server's log has the cause`);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.pool.close();
  }
}

function distractorFor(task: Task, options: ServiceOptions, seed: number, signal?: AbortSignal): Distractor {
  const { distractor: mode, distractorModel: model } = options;
  return new Distractor(task.visible, { mode, script: task.advice, seed, model, signal });
}
