import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import PQueue from "p-queue";
import { InfrastructureError, InputError } from "../errors.js";
import { abortable } from "../retry.js";
import type { Backend, Container, ContainerSpec, SandboxOptions } from "./backend.js";
import { CapacityGate } from "./capacity.js";

/** The connection to a back end, and the bound on how many containers it has at once. Closing it ends them all. */
export class SandboxPool implements AsyncDisposable {
  readonly capacity = new CapacityGate();
  /** One job for each container, from before it is created until it has been removed. */
  readonly #containers = new PQueue();
  readonly #closed = new AbortController();
  #disposal: PromiseLike<void> | undefined;

  constructor(
    readonly backend: Backend,
    readonly options: SandboxOptions = {},
  ) {
    setMaxListeners(0, this.#closed.signal);
    backend.onShortage = (shortage) => this.capacity.note(shortage);
  }

  /** Connects to the back end, and removes what dead runs have left there. The signal ends all of its containers. */
  static async open(
    options: SandboxOptions = {},
    runId = randomBytes(6).toString("hex"),
    signal?: AbortSignal,
  ): Promise<SandboxPool> {
    if (options.registry && options.backend !== "kubernetes") {
      throw new InputError("--registry is only for --backend kubernetes");
    }
    const open =
      options.backend === "kubernetes"
        ? (await import("./kubernetes/backend.js")).openKubernetes
        : (await import("./docker/backend.js")).openDocker;
    const pool = new SandboxPool(await open(options, runId), options);
    if (signal?.aborted) await pool.close(signal.reason);
    signal?.throwIfAborted();
    signal?.addEventListener("abort", () => pool.close(signal.reason), { signal: pool.signal });
    return pool;
  }

  /** Fires when the pool is closed. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  /** Each of a run's places holds two containers at most. Two more may be on their way out. */
  limitTo(places: number): void {
    this.#containers.concurrency = 2 * places + 2;
  }

  /** Waits for its turn within the limit. The caller removes the container. */
  async startContainer(spec: ContainerSpec, cancel?: AbortSignal): Promise<Container> {
    const turn = new Promise<() => void>((granted) => void this.#containers.add(() => new Promise<void>(granted)));
    try {
      const release = await abortable(turn, this.signal);
      cancel?.throwIfAborted();
      const container = await this.backend.start(spec, cancel);
      return { ...container, remove: () => container.remove().then(release) };
    } catch (error) {
      void turn.then((release) => release());
      throw error;
    }
  }

  /** Resolves once every container is gone. Whatever waits for one meanwhile fails with `reason`. */
  async close(reason: unknown = new InfrastructureError("the sandboxes were shut down")): Promise<void> {
    this.#closed.abort(reason);
    this.#disposal ??= this.backend[Symbol.asyncDispose]();
    await this.#disposal;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
