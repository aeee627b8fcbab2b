import { randomInt, randomUUID } from "node:crypto";
import type { Action } from "../episode/action.js";
import type { RepairEnv } from "../episode/env.js";
import type { Observation } from "../episode/observation.js";
import { abortable } from "../retry.js";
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

  /** Throws a `Refusal` if the server is full. `onIdle` is told once an idle client has lost its episode. */
  constructor(
    private readonly service: Service,
    onIdle: (why: Refusal) => void = () => {},
  ) {
    this.#leave = service.admit();
    const { idleSeconds } = service.options;
    this.#idle = setTimeout(() => {
      if (this.#waiting > 0) return;
      void this.#abandon();
      onIdle(new Refusal("SESSION_ERROR", `the session was closed after ${idleSeconds} s with no request`));
    }, idleSeconds * 1000).unref();
  }

  /** Drops the episode under way, ungraded, and starts another. */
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
        await abortable(service.evaluator.prepare(task), signal);
        signal.throwIfAborted();
        const env = service.newEnv(task, seed, given.reveal_issue ?? undefined, signal);
        const episode = { id: given.episode_id ?? randomUUID(), task, seed, env, steps: 0, done: false };
        this.#episode = episode;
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
  async close(): Promise<void> {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort(new Refusal("SESSION_ERROR", "the session is closed"));
    clearTimeout(this.#idle);
    await this.#abandon();
    await this.#turn;
    this.#leave();
  }

  async #grade({ env, task, seed }: Episode): Promise<0 | 1> {
    const patch = await env.finish();
    this.#closed.signal.throwIfAborted();
    const { reward, reason, verdict, disputed_patch } = await this.service.evaluator.grade(task, patch);
    if (reward === null) throw new Error(reason ?? verdict);
    this.service.options.log(`${task.id}, seed ${seed}: ${verdict}${disputed_patch ? ", disputed" : ""}`);
    return reward;
  }

  async #abandon(): Promise<void> {
    const episode = this.#episode;
    this.#episode = undefined;
    await episode?.env.close().catch((error) => this.service.conceal(error));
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
