import { z } from "zod";
import { AgentStop } from "../../episode/agent.js";
import { InfrastructureError, messageOf, TaskError } from "../../errors.js";
import { KB, LIMITS } from "../../limits.js";
import { abortable } from "../../retry.js";
import type { Container, Image } from "../../sandbox/backend.js";
import { type PortResponse, portRequestSchema } from "../../sandbox/port.js";
import { encodeFrame, type Frame, readFrames } from "../../sandbox/wire.js";
import { PORT } from "../gateway/access.js";

const HELLO_MS = 120_000;

const helloSchema = z.object({ type: z.literal("hello"), interfaces: z.array(z.string()) });
const headerSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("output") }),
  z.object({ type: z.literal("exit"), code: z.int() }),
  portRequestSchema.extend({ type: z.literal("request") }),
]);

/** `output` and `exit` answer a `read`. The body of `exit` is the end of stderr, and a negative code is a signal. */
export type Message = z.output<typeof headerSchema> & { body: Buffer };

/** For the agent's stdin and stdout, or a part of the response to its request. */
export type Order = { op: "input" | "read" } | PortResponse;

/** An agent's container, reached through the relay that is its process 1. */
export class Relay implements Disposable {
  readonly #frames: AsyncGenerator<Frame>;

  private constructor(private readonly container: Container) {
    this.#frames = readFrames(container.stdout, LIMITS.messageBytes + 16 * KB);
  }

  /** Waits until the relay is ready. Nothing untrusted has run by then, so no failure is the agent's. */
  static async open(container: Container): Promise<Relay> {
    const relay = new Relay(container);
    try {
      await relay.#greet();
      return relay;
    } catch (error) {
      relay[Symbol.dispose]();
      throw error;
    }
  }

  start({ command, workingDir }: Image, env: Record<string, string>): void {
    const order = { command, folder: workingDir, env, ...PORT, requestBytes: LIMITS.messageBytes };
    this.container.write(encodeFrame(order));
  }

  send(order: Order, text = ""): void {
    this.container.write(encodeFrame(order, [Buffer.from(text)]));
  }

  /** A container that dies, or speaks nonsense, was wrecked by its agent unless the back end knows otherwise. */
  async next(): Promise<Message> {
    try {
      const { header, body } = await this.#frame();
      return { ...headerSchema.parse(header), body };
    } catch (error) {
      const cause = await this.container.outsideCause();
      if (cause) throw new InfrastructureError(`the agent's container was lost: ${cause}`);
      throw new AgentStop("agent_crashed", `the agent's container died: ${this.#describe(error)}`);
    }
  }

  [Symbol.dispose](): void {
    void this.container.remove();
  }

  async #greet(): Promise<void> {
    const { interfaces } = await abortable(this.#frame(), AbortSignal.timeout(HELLO_MS))
      .then(({ header }) => helloSchema.parse(header))
      .catch((error) => {
        throw new InfrastructureError(`the agent's container did not start: ${this.#describe(error)}`);
      });
    if (interfaces.length === 0) return;
    throw new TaskError(`the agent's container has a network (interfaces up: ${interfaces.join(", ")})`);
  }

  async #frame(): Promise<Frame> {
    const { done, value } = await this.#frames.next();
    if (done) throw new Error("its stream ended");
    return value;
  }

  #describe(error: unknown): string {
    return `${messageOf(error).slice(0, 500)}\n${this.container.stderr()}`.trim();
  }
}
