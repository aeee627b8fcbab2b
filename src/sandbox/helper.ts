import { z } from "zod";
import { InfrastructureError, messageOf, TaskError } from "../errors.js";
import { KB, LIMITS, MB } from "../limits.js";
import type { Container } from "./backend.js";
import { portRequestSchema } from "./port.js";
import { type Reply, type Request, type Sandbox, SandboxDied } from "./sandbox.js";
import { decodeFiles, encodeFiles, encodeFrame, type Frame, fileListSchema, readFrames } from "./wire.js";

/** The helper says that it is alive every few seconds while a command runs. */
const SILENCE_MS = 120_000;
const FRAME_BYTES = LIMITS.changedBytes + LIMITS.reportBytes + 32 * MB;
/** The id that the helper's first message is waited for under. */
const HELLO = 0;

const replySchema = z.object({
  type: z.literal("reply"),
  id: z.int(),
  exitCode: z.int(),
  limit: z.enum(["time", "memory", "disk"]).nullable(),
  outputSize: z
    .int()
    .min(0)
    .max(LIMITS.outputBytes + KB),
  files: fileListSchema.optional(),
  http: portRequestSchema.nullish(),
  changed: z.array(fileListSchema.element.extend({ pristine: z.boolean(), inImage: z.boolean() })).default([]),
  /** The list of changed files goes on, and a `more` request gets its next part. */
  more: z.boolean().default(false),
  ended: z.array(z.object({ name: z.string(), exitCode: z.int() })).default([]),
  cleared: z.array(z.string()).nullable().default(null),
});
const headerSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("hello"),
    interfaces: z.array(z.string()),
    limits: z.record(z.enum(["memoryBytes", "cpus", "processes"]), z.number().nullable()),
    noTestServer: z.string().nullable(),
  }),
  z.object({ type: z.literal("alive") }),
  z.object({ type: z.literal("lost"), cause: z.string() }),
  replySchema,
]);
type Message = { header: z.output<typeof headerSchema>; body: Buffer };

/** A sandbox, reached through the helper that is its process 1, on the container's attached stream. */
export class HelperSandbox implements Sandbox {
  noTestServer: string | undefined;
  readonly #waiting = new Map<number, { resolve(message: Message): void; reject(error: Error): void }>();
  readonly #silence = setTimeout(() => this.#onSilence(), SILENCE_MS).unref();
  #lastId = HELLO;
  #death: Promise<Error> | undefined;

  private constructor(private readonly container: Container) {}

  /** Waits until the helper is ready. Nothing untrusted has run by then, so no failure is an agent's. */
  static async open(container: Container): Promise<Sandbox> {
    const sandbox = new HelperSandbox(container);
    const hello = sandbox.#answerTo(HELLO);
    void sandbox.#listen();
    const { header } = await hello.catch((error) => {
      throw new InfrastructureError(`a sandbox did not start: ${messageOf(error)}`);
    });
    try {
      if (header.type !== "hello" || header.interfaces.length > 0) {
        const interfaces = header.type === "hello" ? header.interfaces.join(", ") : "unknown";
        throw new TaskError(`the sandbox has a network (interfaces up: ${interfaces}), so nothing was run in it`);
      }
      container.checkLimits?.(header.limits);
      sandbox.noTestServer = header.noTestServer ?? undefined;
      return sandbox;
    } catch (error) {
      await sandbox[Symbol.asyncDispose]();
      throw error;
    }
  }

  get dead(): boolean {
    return this.#death !== undefined;
  }

  async send(request: Request): Promise<Reply> {
    const needsCommand = request.op === "test" && this.noTestServer !== undefined;
    let { more, ...reply } = await this.#exchange(needsCommand ? { ...request, serverWord: undefined } : request);
    while (more) {
      const next = await this.#exchange({ op: "more" });
      reply.changed.push(...next.changed);
      more = next.more;
    }
    return reply;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#death ??= Promise.resolve(new InfrastructureError("the sandbox was closed"));
    await this.#die("closed");
  }

  async #exchange(request: Request | { op: "more" }): Promise<Reply & { more: boolean }> {
    if (this.#death) throw await this.#death;
    const id = ++this.#lastId;
    const frame = encodeRequest(id, request);
    const answer = this.#answerTo(id);
    this.container.write(frame);
    const message = await answer;
    try {
      return toReply(message);
    } catch (error) {
      throw await this.#die(messageOf(error));
    }
  }

  #answerTo(id: number): Promise<Message> {
    this.#silence.refresh();
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  #onSilence(): void {
    if (this.#waiting.size > 0) void this.#die(`it was silent for ${SILENCE_MS / 1000} s`);
  }

  async #listen(): Promise<void> {
    try {
      for await (const frame of readFrames(this.container.stdout, FRAME_BYTES)) this.#receive(frame);
      await this.#die("its stream ended");
    } catch (error) {
      await this.#die(messageOf(error).slice(0, 500));
    }
  }

  #receive(frame: Frame): void {
    const header = headerSchema.parse(frame.header);
    this.#silence.refresh();
    if (header.type === "lost") {
      this.#death ??= Promise.resolve(new InfrastructureError(`the sandbox was lost: ${header.cause}`));
    } else if (header.type !== "alive") {
      const id = header.type === "reply" ? header.id : HELLO;
      const waiting = this.#waiting.get(id);
      if (!waiting) throw new Error("it answered a request that was not made");
      this.#waiting.delete(id);
      waiting.resolve({ header, body: frame.body });
    }
  }

  async #die(how: string): Promise<Error> {
    clearTimeout(this.#silence);
    const waiting = [...this.#waiting.values()];
    this.#waiting.clear();
    this.#death ??= explainDeath(this.container, how);
    const error = await this.#death;
    void this.container.remove();
    for (const { reject } of waiting) reject(error);
    return error;
  }
}

async function explainDeath(container: Container, how: string): Promise<Error> {
  const outside = await container.outsideCause();
  if (outside) return new InfrastructureError(`the sandbox was lost: ${outside}`);
  const cause = (await container.outOfMemory?.()) ? "it ran past its memory limit" : how;
  return new SandboxDied(`the sandbox died: ${cause}\n${container.stderr()}`.trim());
}

function encodeRequest(id: number, request: Request | { op: "more" }): Buffer {
  if (request.op === "write") return encodeFiles({ ...request, id, changes: undefined }, request.changes);
  if ("text" in request) return encodeFrame({ ...request, id, text: undefined }, [Buffer.from(request.text)]);
  if (request.op !== "test") return encodeFrame({ ...request, id });
  return encodeFrame({ ...request, id, job: undefined }, [Buffer.from(JSON.stringify(request.job ?? {}))]);
}

function toReply({ header, body }: Message): Reply & { more: boolean } {
  if (header.type !== "reply") throw new Error(`it sent ${header.type} for a reply`);
  const { type: _, id: __, outputSize, files, ...rest } = header;
  if (outputSize > body.length) throw new Error("a reply is shorter than its header says");
  const data = body.subarray(outputSize);
  return {
    ...rest,
    output: body.toString("utf8", 0, outputSize),
    data,
    files: files ? decodeFiles(files, data) : new Map(),
  };
}
