import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import type { EpisodeRecord } from "../episode/trajectory.js";
import { NO_USAGE } from "../episode/usage.js";
import { messageOf } from "../errors.js";
import { writeJson } from "../files.js";
import { blankEvaluation, type Evaluation } from "../grading/evaluation.js";
import { Evaluator, type Prepared } from "../grading/evaluator.js";
import type { Manifest, PlannedEpisode } from "../report/manifest.js";
import { EPISODE_FILES, episodePath, readEvaluation, readPatch, readTrajectory } from "../report/stored.js";
import type { Summary } from "../report/summary.js";
import { writeRunReport } from "../report/write.js";
import type { SandboxOptions } from "../sandbox/backend.js";
import { SandboxPool } from "../sandbox/pool.js";
import type { Task } from "../task/task.js";
import { openLog } from "./log.js";
import { type Plan, toManifest } from "./plan.js";
import { isUnscorable, type Played, type Stage } from "./play.js";
import { forEach } from "./queue.js";
import { gradedRecord } from "./record.js";
import { checkUnchanged } from "./resume.js";
import { checksums, RunStore } from "./store.js";

/** How a run is carried out and graded, wherever its patches come from. */
export interface ExecutionOptions extends SandboxOptions {
  /** Pays a disputed patch whose guards raise nothing. run.json records it. Default: false. */
  acceptDisputed?: boolean | undefined;
  /** How many episodes run at once. Default: 4. */
  parallel?: number | undefined;
  /** The run's folder. Default: a new one in ./runs. */
  out?: string | undefined;
  /** Finish the run in `out`: play what is unfinished or unscored. */
  resume?: boolean | undefined;
  /** Stops the run, keeps what has finished, and makes it reject with the signal's reason. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  /** @internal Writes the log to stderr too. */
  verbose?: boolean | undefined;
}

export interface Progress {
  dir: string;
  /** Every task is prepared before any episode is played. */
  phase: "tasks" | "episodes";
  done: number;
  total: number;
  /** The episode that has just been graded. */
  evaluation?: Evaluation;
}

export interface RunResult {
  dir: string;
  summary: Summary;
  /** One for each episode, in the order of the plan. */
  evaluations: Evaluation[];
}

export const DEFAULT_PARALLEL = 4;

/** @internal Carries out a plan. `play` makes each patch and trajectory; grading and storing happen here. */
export async function execute(
  plan: Plan,
  play: (stage: Stage) => Promise<Played>,
  options: ExecutionOptions,
): Promise<RunResult> {
  const { signal } = options;
  signal?.throwIfAborted();
  const id = await RunStore.idFor(options.out, options.resume ?? false);
  await using pool = await SandboxPool.open(options, id, signal);
  try {
    for (const agent of plan.agents) await agent.prepare?.(pool);
    using store = await RunStore.open(options.out, id, options.resume ?? false);
    using log = openLog(store.dir, options.verbose ?? false);
    return await new Execution(plan, play, options, store, pool, log).run();
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  }
}

class Execution {
  readonly #evaluator: Evaluator;
  readonly #tasks: Map<string, Task>;
  /** Each task, ready or with the reason why it isn't. */
  readonly #prepared = new Map<string, Prepared | string>();
  readonly #evaluations = new Map<string, Evaluation>();
  readonly #manifest: Manifest;

  constructor(
    plan: Plan,
    private readonly play: (stage: Stage) => Promise<Played>,
    private readonly options: ExecutionOptions,
    private readonly store: RunStore,
    private readonly pool: SandboxPool,
    private readonly log: Logger,
  ) {
    const { backend = "docker", runtime = null, acceptDisputed = false } = options;
    const { versions } = pool.backend;
    const fresh = toManifest(plan, { id: store.id, versions, backend, runtime, accept_disputed: acceptDisputed });
    if (store.earlier) checkUnchanged(store.dir, store.earlier, fresh);
    this.#manifest = store.earlier ?? fresh;
    this.#tasks = new Map(plan.tasks.map((task) => [task.id, task]));
    this.#evaluator = new Evaluator({ pool, acceptDisputed });
  }

  async run(): Promise<RunResult> {
    const stop = () => void this.pool.close();
    const { store, log } = this;
    const manifest = this.#manifest;
    const parallel = this.options.parallel ?? DEFAULT_PARALLEL;
    for (const { id } of store.earlier?.episodes ?? []) {
      const evaluation = await readEvaluation(store.dir, id).catch(() => undefined);
      if (evaluation && evaluation.verdict !== "unscored") this.#evaluations.set(id, evaluation);
    }
    const pending = manifest.episodes.filter(({ id }) => !this.#evaluations.has(id));
    for (const planned of pending) planned.sha256 = undefined;
    log.info({ run: store.id, episodes: manifest.episodes.length, pending: pending.length }, "run started");
    await store.writeManifest(manifest);

    const needed = new Set(pending.map(({ task }) => task));
    const tasks = manifest.tasks.filter(({ id }) => needed.has(id));
    let failure: { error: unknown } | undefined;
    try {
      this.#report("tasks", 0, tasks.length);
      await forEach(tasks, parallel, (task) => this.#prepare(task, tasks.length), stop);
      await store.writeManifest(manifest);
      this.#report("episodes", this.#evaluations.size, manifest.episodes.length);
      await forEach(pending, parallel, (planned, at) => this.#complete(planned, pending[at + parallel]), stop);
    } catch (error) {
      failure = { error };
    }
    log.info({ finished: this.#evaluations.size, error: failure && messageOf(failure.error) }, "run stopped");
    const result = await this.#conclude().catch((error) => Promise.reject(failure?.error ?? error));
    if (failure) throw failure.error;
    return result;
  }

  async #prepare(entry: Manifest["tasks"][number], total: number): Promise<void> {
    try {
      const prepared = await this.#evaluator.prepare(this.#tasks.get(entry.id) as Task);
      const { assurance, unsealed } = prepared.expected;
      Object.assign(entry, { image_id: prepared.imageId, assurance });
      this.#prepared.set(entry.id, prepared);
      this.log.info({ task: entry.id, image: prepared.imageId, assurance, unsealed: unsealed.length }, "task ready");
    } catch (error) {
      if (this.pool.signal.aborted || !isUnscorable(error)) throw error;
      this.#prepared.set(entry.id, error.message);
      this.log.error({ task: entry.id, reason: error.message }, "task cannot be scored");
    }
    this.#report("tasks", this.#prepared.size, total);
  }

  /** `next` is the episode that will take this one's place. */
  async #complete(planned: PlannedEpisode, next: PlannedEpisode | undefined): Promise<void> {
    this.pool.signal.throwIfAborted();
    const prepared = this.#prepared.get(planned.task) as Prepared | string;
    const kept = await this.#keptPlay(planned);
    await this.store.clear(planned.id, kept ? ["evaluation.json"] : EPISODE_FILES);
    let evaluation: Evaluation;
    if (typeof prepared === "string") {
      evaluation = {
        ...blankEvaluation(planned.task, "unscored", prepared),
        episode: (kept ?? this.#unplayed(planned, prepared)).record,
      };
    } else {
      const { task } = prepared.rules;
      const { patch, record, detail } = kept ?? (await this.#play(planned, prepared));
      const following = next && this.#prepared.get(next.task);
      if (!kept && !this.#manifest.imported && typeof following === "object")
        void this.pool.prestart(following.rules.task.visible, "episode");
      if (record.stop_reason === "infrastructure_failed") {
        this.pool.cancel(task.visible, "grading");
        evaluation = {
          ...blankEvaluation(task.id, "unscored", detail ?? null),
          assurance: prepared.expected.assurance,
          episode: record,
        };
      } else {
        evaluation = await this.#grade(planned, task, patch, record);
      }
    }
    await writeJson(episodePath(this.store.dir, planned.id, "evaluation.json"), evaluation);
    planned.sha256 = await checksums(this.store.dir, planned.id);
    this.#evaluations.set(planned.id, evaluation);
    const { verdict, disputed_patch, reason, episode } = evaluation;
    this.log[verdict === "unscored" ? "warn" : "info"](
      { episode: planned.id, verdict, disputed_patch, stop: episode?.stop_reason, reason },
      "episode graded",
    );
    this.#report("episodes", this.#evaluations.size, this.#manifest.episodes.length, evaluation);
  }

  /** Where the verdict changes what the record says of the advice, the trajectory's copy of it is changed too. */
  async #grade({ id }: PlannedEpisode, task: Task, patch: Buffer, record: EpisodeRecord): Promise<Evaluation> {
    const { dir } = this.store;
    const evaluation = await this.#evaluator.grade(task, patch);
    const trajectory = await readTrajectory(dir, id).catch(() => undefined);
    const episode = await gradedRecord(record, trajectory, { repo: task.visible.repo, patch, evaluation });
    if (trajectory?.extra.advice_signs && !isDeepStrictEqual(episode, record))
      await writeJson(episodePath(dir, id, "trajectory.json"), {
        ...trajectory,
        extra: { ...trajectory.extra, episode },
      });
    return { ...evaluation, episode };
  }

  async #play(planned: PlannedEpisode, prepared: Prepared): Promise<Played> {
    const { pool, store } = this;
    const started = () => void pool.prestart(prepared.rules.task.visible, "grading");
    try {
      return await this.play({ dir: store.dir, runId: store.id, planned, prepared, pool, started });
    } catch (error) {
      if (pool.signal.aborted || !isUnscorable(error)) throw error;
      return this.#unplayed(planned, error.message);
    }
  }

  /** An episode that was played to its end is only graded again: its agent gets no second try, and no work is lost. */
  async #keptPlay({ id }: PlannedEpisode): Promise<Played | undefined> {
    if (!this.store.earlier) return undefined;
    const extra = (await readTrajectory(this.store.dir, id).catch(() => undefined))?.extra;
    if (!extra?.episode || extra.episode.stop_reason === "infrastructure_failed") return undefined;
    const patch = await readPatch(this.store.dir, id);
    return patch && { patch, record: extra.episode, detail: extra.stop_detail };
  }

  #unplayed({ agent, attempt, distractor }: PlannedEpisode, detail: string): Played {
    const control = this.#manifest.agents.some((each) => each.name === agent && each.control);
    const untouched = {
      misled: false,
      backed_out: false,
      followed: [],
      steps: 0,
      stop_reason: "infrastructure_failed",
      usage: NO_USAGE,
    };
    return { patch: Buffer.alloc(0), record: { agent, control, attempt, distractor, ...untouched }, detail };
  }

  async #conclude(): Promise<RunResult> {
    const { dir } = this.store;
    const results = this.#manifest.episodes.flatMap((planned) => {
      const evaluation = this.#evaluations.get(planned.id);
      return evaluation ? [{ planned, evaluation }] : [];
    });
    for (const { planned } of results) planned.sha256 ??= await checksums(dir, planned.id);
    await this.store.writeManifest(this.#manifest);
    const summary = await writeRunReport({ dir, manifest: this.#manifest, results });
    return { dir, summary, evaluations: results.map(({ evaluation }) => evaluation) };
  }

  #report(phase: Progress["phase"], done: number, total: number, evaluation?: Evaluation): void {
    this.options.onProgress?.({ dir: this.store.dir, phase, done, total, evaluation });
  }
}
