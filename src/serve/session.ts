import { randomInt, randomUUID } from "node:crypto";
import type { Action } from "../episode/action.js";
import type { RepairEnv } from "../episode/env.js";
import type { Observation } from "../episode/observation.js";
import type { EpisodeResult, Stop } from "../episode/session.js";
import { messageOf } from "../errors.js";
import { blankEvaluation, type Evaluation } from "../grading/evaluation.js";
import { abortable } from "../retry.js";
import type { ServedEpisode } from "../run/served.js";
import type { Task } from "../task/task.js";
import { checked, Refusal, resetSchema, type State, type StepResult } from "./messages.js";
import type { Service } from "./service.js";

/** Requests that one client may have waiting for their answers. */
export const MOST_WAITING = 16;

interface Episode {
  id: string;
  task: Task;
  seed: number;
  env: RepairEnv;
  /** Its place in the server's run, until it is stored there. */
  stored: ServedEpisode | undefined;
  steps: number;
  done: boolean;
}

/** One client's episodes, one at a time. Its calls take their turns, and reject only with a `Refusal`. */
export class Session {
  readonly #leave: () => void;
  readonly #closed = new AbortController();
  readonly #idle: NodeJS.Timeout;
  #episode: Episode | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #closing: Promise<void> | undefined;

  /** Throws a `Refusal` if the server is full. `onIdle` is told once an idle client has lost its episode. */
  constructor(
    private readonly service: Service,
    onIdle: (why: Refusal) => void = () => {},
  ) {
    this.#leave = service.admit(this);
    const { idleSeconds } = service.options;
    this.#idle = setTimeout(() => {
      if (this.#waiting > 0) return;
      void this.#abandon();
      onIdle(new Refusal("SESSION_ERROR", `the session was closed after ${idleSeconds} s with no request`));
    }, idleSeconds * 1000).unref();
  }

  /** Drops the episode under way, and starts another. */
  reset(request: unknown): Promise<StepResult> {
    return this.#inTurn(async () => {
      const { service } = this;
      const { signal } = this.#closed;
      const given = checked(resetSchema, request ?? {}, "reset");
      const seed = given.seed ?? randomInt(2 ** 31);
      const task = service.pick(given.task, seed);
      await this.#abandon();
      try {
        // No agent should spend its steps on a task that can't be scored.
        const prepared = await abortable(service.evaluator.prepare(task), signal);
        const { env, stored } = await service.newEpisode(prepared, seed, given.reveal_issue ?? undefined, signal);
        const episode = { id: given.episode_id ?? randomUUID(), task, seed, env, stored, steps: 0, done: false };
        this.#episode = episode;
        signal.throwIfAborted();
        return resultOf(episode, await env.reset());
      } catch (error) {
        await this.#abandon();
        signal.throwIfAborted();
        throw service.conceal(error, `the task ${task.id} could not be prepared`);
      }
    });
  }

  /** The step that ends the episode also grades it. A bad action costs a step, as it does in a run. */
  step(action: unknown): Promise<StepResult> {
    return this.#inTurn(async () => {
      const episode = this.#episode;
      if (!episode) throw new Refusal("SESSION_ERROR", "no episode is under way: call reset first");
      if (episode.done) return resultOf(episode, ending(episode, "The episode is over."));
      let observation: Observation | undefined;
      try {
        episode.steps++;
        observation = await episode.env.step(action as Action);
        if (!observation.done) return resultOf(episode, observation);
        episode.done = true;
        return resultOf(episode, observation, await this.#grade(episode));
      } catch (error) {
        episode.done = true;
        await episode.env.close();
        this.#closed.signal.throwIfAborted();
        await this.#storeIfPlayed(episode);
        const { message } = this.service.conceal(error, `an episode of ${episode.task.id} is unscored`);
        return resultOf(episode, observation ?? ending(episode, message), "unscored");
      }
    });
  }

  state(): Promise<State> {
    return this.#inTurn(async () => {
      const { id = null, steps = 0, task, seed = null, done = false } = this.#episode ?? {};
      return { episode_id: id, step_count: steps, task: task?.id ?? null, seed, done };
    });
  }

  /** Ends its container at once. A grading under way keeps the session's place, or the cap would cap nothing. */
  close(): Promise<void> {
    this.#closed.abort(new Refusal("SESSION_ERROR", "the session is closed"));
    clearTimeout(this.#idle);
    this.#closing ??= Promise.all([this.#abandon(), this.#turn]).then(this.#leave);
    return this.#closing;
  }

  async #grade(episode: Episode): Promise<0 | 1> {
    const { env, task, seed } = episode;
    const result = await env.end();
    this.#closed.signal.throwIfAborted();
    const { reward, reason, verdict, disputed_patch } = await this.#evaluate(episode, result);
    if (reward === null) throw new Error(reason ?? verdict);
    this.service.options.log(`${task.id}, seed ${seed}: ${verdict}${disputed_patch ? ", disputed" : ""}`);
    return reward;
  }

  #evaluate(episode: Episode, result: EpisodeResult): Promise<Evaluation> {
    const { task, stored } = episode;
    const unscored = (cause: unknown) => blankEvaluation(task.id, "unscored", messageOf(cause));
    const grade = async () =>
      result.stop.reason === "infrastructure_failed"
        ? unscored(result.stop.detail)
        : this.service.evaluator.grade(task, result.patch).catch(unscored);
    episode.stored = undefined;
    return stored ? stored.keep(result, grade) : grade();
  }

  /** A run that is stored grades even an episode that its client left, or a client could leave out its failures. */
  async #storeIfPlayed(episode: Episode, stop?: Stop): Promise<void> {
    const { stored, steps, env } = episode;
    if (!stored) return;
    episode.stored = undefined;
    const result = steps > 0 ? await env.end().catch(() => undefined) : undefined;
    const storing = result
      ? this.#evaluate({ ...episode, stored }, { ...result, stop: stop ?? result.stop })
      : stored.discard();
    await storing.catch((error) => this.service.conceal(error, "an episode could not be stored"));
  }

  async #abandon(): Promise<void> {
    const episode = this.#episode;
    this.#episode = undefined;
    if (!episode) return;
    // Closing the sandbox in the middle of a step would otherwise read as a fault of the engine.
    const stop = { reason: episode.env.stopReason ?? "agent_exited" };
    await episode.env.close().catch((error) => this.service.conceal(error));
    await this.#storeIfPlayed(episode, stop);
  }

  async #inTurn<T>(call: () => Promise<T>): Promise<T> {
    if (this.#waiting >= MOST_WAITING) throw tooManyWaiting();
    const { signal } = this.#closed;
    this.#waiting++;
    const result = this.#turn.then(() => {
      signal.throwIfAborted();
      return call();
    });
    this.#turn = result.catch(() => {});
    try {
      return await result;
    } catch (error) {
      throw this.service.conceal(error);
    } finally {
      this.#waiting--;
      if (!signal.aborted) this.#idle.refresh();
    }
  }
}

export function tooManyWaiting(): Refusal {
  return new Refusal("SESSION_ERROR", `more than ${MOST_WAITING} requests are waiting for their answers`);
}

function resultOf({ task }: Episode, observation: Observation, score?: 0 | 1 | "unscored"): StepResult {
  return {
    observation: { ...observation, task: task.id, unscored: score === "unscored" },
    reward: typeof score === "number" ? score : null,
    done: observation.done,
  };
}

function ending({ steps }: Episode, output: string): Observation {
  return { step: steps, steps_left: 0, ok: false, output, diff: "", messages: [], done: true };
}
