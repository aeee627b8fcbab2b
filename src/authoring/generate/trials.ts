import type { SandboxPool } from "../../sandbox/pool.js";
import type { Tree } from "../../tree/tree.js";
import type { Setup } from "../project/ecosystem.js";
import { Trial } from "../project/trial.js";

/** Lends containers that hold the healthy tree. One in which something went wrong is never lent again. */
export class Trials implements AsyncDisposable {
  readonly #idle: Trial[] = [];

  constructor(
    private readonly pool: SandboxPool,
    private readonly setup: Setup,
    private readonly tree: Tree,
  ) {}

  async use<T>(work: (trial: Trial) => Promise<T>): Promise<T> {
    const trial = this.#idle.pop() ?? (await Trial.open(this.pool, this.setup, this.tree));
    try {
      const result = await work(trial);
      this.#idle.push(trial);
      return result;
    } catch (error) {
      await trial[Symbol.asyncDispose]();
      this.pool.signal.throwIfAborted();
      throw error;
    }
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#idle.splice(0).map((trial) => trial[Symbol.asyncDispose]()));
  }
}
