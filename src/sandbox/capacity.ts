import { setTimeout as sleep } from "node:timers/promises";
import { TaskError } from "../errors.js";
import type { Shortage } from "./backend.js";

/** Room counts as short for this long after a container last had to wait for it. */
const SHORT_MS = 60_000;
/** A turn is long enough for a cluster to start pods, and to see that it should add a node. */
const [FIRST_TURN_MS, LONGEST_TURN_MS] = [10_000, 60_000];
/** Between turns, whoever waits for a single container can have what was given up. */
const PAUSE_MS = 2000;

/** Whether the back end is short of room, and how to get several containers from it then without a deadlock. */
export class CapacityGate {
  #latest: (Shortage & { at: number }) | undefined;
  readonly #listeners = new Set<(shortage: Shortage) => void>();
  #turns: Promise<unknown> = Promise.resolve();

  get short(): boolean {
    return this.#latest !== undefined && Date.now() - this.#latest.at < SHORT_MS;
  }

  /** Calls back each time that a container has to wait, until the result is disposed of. */
  onShortage(listener: (shortage: Shortage) => void): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => void this.#listeners.delete(listener) };
  }

  note(shortage: Shortage): void {
    this.#latest = { ...shortage, at: Date.now() };
    for (const listener of this.#listeners) listener(shortage);
  }

  /**
   * `start` must give up all that it holds when `release` fires. With room to spare, any number run at once. Without,
   * they take turns, so that only one holds a container while it waits for another, and not for long.
   */
  async allOrNothing<T>(start: (release: AbortSignal) => Promise<T>, signal: AbortSignal): Promise<T> {
    const atOnce = this.short ? undefined : await this.#attempt(start, () => true);
    if (atOnce) return atOnce.value;
    const turn = this.#turns.then(() => this.#takeTurns(start, signal));
    this.#turns = turn.catch(() => {});
    return turn;
  }

  async #takeTurns<T>(start: (release: AbortSignal) => Promise<T>, signal: AbortSignal): Promise<T> {
    let aloneMs = 0;
    for (let turnMs = FIRST_TURN_MS; ; turnMs = Math.min(2 * turnMs, LONGEST_TURN_MS)) {
      signal.throwIfAborted();
      const end = Date.now() + turnMs;
      // When its turn is over, a start that holds one of its containers gives that up. One that holds none keeps waiting.
      const done = await this.#attempt(start, ({ placed }) => placed > 0 && Date.now() > end);
      if (done) return done.value;
      const { placed, reason, patienceS } = this.#latest as Shortage;
      aloneMs = placed === 1 ? aloneMs + turnMs : 0;
      if (aloneMs >= patienceS * 1000)
        throw new TaskError(`there is no room for an agent beside its sandbox: ${reason}`);
      await sleep(PAUSE_MS, undefined, { signal });
    }
  }

  async #attempt<T>(
    start: (release: AbortSignal) => Promise<T>,
    mustRelease: (shortage: Shortage) => boolean,
  ): Promise<{ value: T } | undefined> {
    const release = new AbortController();
    using _listener = this.onShortage((shortage) => mustRelease(shortage) && release.abort());
    try {
      return { value: await start(release.signal) };
    } catch (error) {
      if (release.signal.aborted) return undefined;
      throw error;
    }
  }
}
