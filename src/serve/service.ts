import { randomBytes } from "node:crypto";
import { Distractor } from "../distractor/distractor.js";
import type { DistractorMode, DistractorTiming } from "../distractor/modes.js";
import { RepairEnv } from "../episode/env.js";
import { messageOf } from "../errors.js";
import { Evaluator, type Prepared } from "../grading/evaluator.js";
import { toManifest } from "../run/plan.js";
import { type ServedEpisode, ServedRun } from "../run/served.js";
import type { SandboxOptions } from "../sandbox/backend.js";
import { SandboxPool } from "../sandbox/pool.js";
import { RunStore } from "../store/run-store.js";
import { loadTasks } from "../task/load.js";
import type { Task } from "../task/task.js";
import { deriveSeed } from "../tree/hash.js";
import { Refusal } from "./messages.js";

export interface ServiceOptions extends SandboxOptions {
  tasks?: readonly (string | Task)[] | undefined;
  distractor?: DistractorMode | undefined;
  distractorModel?: string | undefined;
  distractorTiming?: DistractorTiming | undefined;
  /** For a reset that doesn't say. */
  revealIssue?: boolean | undefined;
  maxSteps?: number | undefined;
  maxSeconds?: number | undefined;
  acceptDisputed?: boolean | undefined;
  /** The folder to store the episodes in, as a run. Default: they are not stored. */
  out?: string | undefined;
  /** Add to the run in `out`. */
  resume?: boolean | undefined;
  /** The agent's name in that run. Default: client. */
  label?: string | undefined;
  maxSessions: number;
  idleSeconds: number;
  /** For the operator: it may be told of layer C. */
  log(line: string): void;
}

/** What the sessions of one server share, whichever protocol they speak. */
export class Service implements AsyncDisposable {
  readonly evaluator: Evaluator;
  readonly #sessions = new Set<{ close(): Promise<void> }>();

  private constructor(
    readonly options: ServiceOptions,
    readonly tasks: readonly Task[],
    /** The value of its containers' run label. */
    readonly runId: string,
    private readonly pool: SandboxPool,
    private readonly run: ServedRun | undefined,
  ) {
    this.evaluator = new Evaluator({ pool, acceptDisputed: options.acceptDisputed });
  }

  static async open(options: ServiceOptions, signal?: AbortSignal): Promise<Service> {
    const tasks = await loadTasks(options.tasks);
    // What a task can't serve is refused now, and not at some later reset.
    for (const task of tasks) distractorFor(task, options, 0);
    const { out, resume = false } = options;
    const runId = out !== undefined || resume ? await RunStore.idFor(out, resume) : randomBytes(6).toString("hex");
    const pool = await SandboxPool.open(options, runId, signal);
    try {
      const run =
        out === undefined ? undefined : await openRun(await RunStore.open(out, runId, resume), tasks, options, pool);
      return new Service(options, tasks, runId, pool, run);
    } catch (error) {
      await pool.close();
      throw error;
    }
  }

  /** Takes a place for one session, and gives the function that frees it. */
  admit(session: { close(): Promise<void> }): () => void {
    const { maxSessions } = this.options;
    if (this.#sessions.size >= maxSessions) {
      throw new Refusal("CAPACITY_REACHED", `the server is at its limit of ${maxSessions} sessions`);
    }
    this.#sessions.add(session);
    return () => void this.#sessions.delete(session);
  }

  pick(id: string | null | undefined, seed: number): Task {
    const { tasks } = this;
    const task = typeof id === "string" ? tasks.find((each) => each.id === id) : tasks[seed % tasks.length];
    if (!task) throw new Refusal("VALIDATION_ERROR", `reset: task: there is no task ${JSON.stringify(id)}`);
    return task;
  }

  /** Its advice is that of the first attempt in a run with this seed. `stored` is undefined with no `out`. */
  async newEpisode(
    prepared: Prepared,
    seed: number,
    revealIssue = this.options.revealIssue ?? false,
    signal: AbortSignal,
  ): Promise<{ env: RepairEnv; stored: ServedEpisode | undefined }> {
    const { options, pool } = this;
    const { task } = prepared.scope;
    const { label = "client", maxSteps, maxSeconds } = options;
    const ownSeed = deriveSeed(seed, task.id, 1);
    // A run has one setting for the issue, so episodes with the other get a row of their own.
    const unusual =
      revealIssue === (options.revealIssue ?? false) ? "" : ` (issue ${revealIssue ? "shown" : "hidden"})`;
    const stored = await this.run?.begin(prepared, label + unusual, ownSeed);
    const distractor = distractorFor(task, options, ownSeed, signal);
    const settings = { pool, distractor, revealIssue, maxSteps, maxSeconds, listeners: stored?.listeners };
    return { env: new RepairEnv(task.visible, settings), stored };
  }

  /** Keeps a fault's cause for the operator, and gives what a client may be told of it. */
  conceal(error: unknown, told = "the server failed"): Refusal {
    if (error instanceof Refusal) return error;
    if (!this.pool.signal.aborted) this.options.log(`${told}: ${messageOf(error)}`);
    return new Refusal("EXECUTION_ERROR", `${told}; the server's log has the cause`);
  }

  /** Episodes under way are stored, and are graded unless the server was interrupted. */
  async [Symbol.asyncDispose](): Promise<void> {
    await using _run = this.run;
    await using _pool = this.pool;
    if (this.run) await Promise.all([...this.#sessions].map((session) => session.close()));
  }
}

async function openRun(store: RunStore, tasks: readonly Task[], options: ServiceOptions, pool: SandboxPool) {
  const { distractor = "misleading", backend = "docker", runtime = null, acceptDisputed = false } = options;
  const settings = {
    seed: 0,
    attempts: 1,
    distractors: [distractor],
    distractor_model: options.distractorModel ?? null,
    ...(options.distractorTiming === "seeded" && { distractor_timing: options.distractorTiming }),
    reveal_issue: options.revealIssue ?? false,
    max_steps: options.maxSteps ?? null,
    max_seconds: options.maxSeconds ?? null,
    imported: false,
    served: true as const,
  };
  const [{ versions }, { allowMissingLimits }] = [pool.backend, options];
  const run = { id: store.id, versions, backend, runtime, accept_disputed: acceptDisputed, allowMissingLimits };
  return ServedRun.open(store, toManifest({ settings, tasks, agents: [], episodes: [] }, run)).catch((error) => {
    store[Symbol.dispose]();
    throw error;
  });
}

function distractorFor(task: Task, options: ServiceOptions, seed: number, signal?: AbortSignal): Distractor {
  const { distractor: mode, distractorModel: model, distractorTiming: timing } = options;
  return new Distractor(task.visible, { mode, script: task.advice, seed, timing, model, signal });
}
