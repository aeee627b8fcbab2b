import { InfrastructureError } from "../errors.js";
import { abortable, retry } from "../retry.js";
import type { Container, ContainerSpec } from "./backend.js";
import { HelperSandbox } from "./helper.js";
import type { SandboxPool } from "./pool.js";
import type { Sandbox } from "./sandbox.js";

interface Starting {
  sandbox: Promise<Sandbox>;
  cancel: AbortController;
}

/**
 * The source of fresh sandboxes for one episode or one grading. The first may be started ahead of need. Disposing of
 * the reservation ends that one if it was never taken, so none is left behind.
 */
export class Reservation implements Disposable {
  #ahead: Starting | undefined;
  #shortageListener: Disposable | undefined;

  constructor(
    readonly pool: SandboxPool,
    private readonly spec: ContainerSpec,
  ) {}

  /** Resolves once the sandbox is ready or has failed. It must not hold room that others wait for, so then it goes. */
  async startAhead(): Promise<void> {
    if (this.pool.capacity.short || this.#ahead) return;
    this.#ahead = this.#start();
    this.#shortageListener = this.pool.capacity.onShortage(() => this[Symbol.dispose]());
    await this.#ahead.sandbox.catch(() => {});
  }

  /**
   * Starts another container together with the sandbox, which the caller must `take` at once. It gets both or neither,
   * so that episodes that each hold one can't wait for each other for ever.
   */
  async startWith(other: ContainerSpec): Promise<Container> {
    const { pool } = this;
    const both = async (release: AbortSignal) => {
      const own = this.#claim() ?? this.#start();
      const container = pool.startContainer(other, own.cancel.signal);
      try {
        const [started, sandbox] = await abortable(Promise.all([container, own.sandbox]), release);
        if (sandbox.dead) throw new InfrastructureError("a sandbox was lost before its episode began");
        this.#ahead = own;
        return started;
      } catch (error) {
        discard(own);
        container.then((started) => started.remove()).catch(() => {});
        throw error;
      }
    };
    return retry(() => pool.capacity.allOrNothing(both, pool.signal), pool.signal);
  }

  /** A sandbox that nobody has used, which the caller disposes of. Engine errors are retried with back-off first. */
  async take(): Promise<Sandbox> {
    this.pool.signal.throwIfAborted();
    const ahead = await this.#claim()?.sandbox.catch(() => undefined);
    return ahead && !ahead.dead ? ahead : retry(() => this.#start().sandbox, this.pool.signal);
  }

  [Symbol.dispose](): void {
    const ahead = this.#claim();
    if (ahead) discard(ahead);
  }

  #claim(): Starting | undefined {
    const ahead = this.#ahead;
    this.#ahead = undefined;
    this.#shortageListener?.[Symbol.dispose]();
    return ahead;
  }

  #start(): Starting {
    const cancel = new AbortController();
    return { cancel, sandbox: this.pool.startContainer(this.spec, cancel.signal).then(HelperSandbox.open) };
  }
}

function discard({ cancel, sandbox }: Starting): void {
  cancel.abort();
  sandbox.then((started) => started[Symbol.asyncDispose]()).catch(() => {});
}
