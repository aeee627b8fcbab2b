import { once } from "node:events";
import { Readable } from "node:stream";
import { ApiException } from "@kubernetes/client-node";
import WebSocket from "ws";
import { InfrastructureError } from "../../errors.js";
import { KB } from "../../limits.js";
import { type Cluster, reasonOf } from "./cluster.js";
import { ANSWER, ENTER, KNOCK, SANDBOX } from "./pod.js";

/** The first byte of each message names its channel. */
const [STDIN, STDOUT, STDERR, STATUS] = [0, 1, 2, 3];
const MESSAGE_BYTES = 256 * KB;
const OPEN_MS = 60_000;
/** Load balancers cut a connection that is idle, as one is while a model thinks. */
const PING_MS = 20_000;

/**
 * The stream to a pod's sandbox. The client's own `Attach` has no back-pressure, and can't tell a container that
 * has ended from a connection that was cut.
 */
export class Attachment {
  readonly stdout = new Readable({ read: () => this.socket.resume() });
  stderr = "";
  /** Why the stream ended: the container's end, or the loss of the connection. */
  ending: "container" | "connection" | undefined;
  readonly #answered = new AbortController();

  private constructor(private readonly socket: WebSocket) {
    const pings = setInterval(() => socket.readyState === socket.OPEN && socket.ping(), PING_MS).unref();
    socket.on("message", (message: Buffer) => this.#receive(message[0], message.subarray(1)));
    // An error is followed by `close`.
    socket.on("error", () => {});
    socket.on("close", () => {
      clearInterval(pings);
      this.ending ??= "connection";
      this.stdout.push(null);
      this.#answered.abort();
    });
  }

  /** Attaches, and lets the container's command start once its output is sure to arrive. */
  static async open(cluster: Cluster, pod: string, cancel: AbortSignal): Promise<Attachment> {
    const path = `/api/v1/namespaces/${cluster.namespace}/pods/${pod}/attach`;
    const url = `${cluster.server.replace(/^http/, "ws")}${path}?container=${SANDBOX}&stdin=1&stdout=1&stderr=1`;
    let attachment: Attachment | undefined;
    let knocks: NodeJS.Timeout | undefined;
    const deadline = () => AbortSignal.any([cancel, AbortSignal.timeout(OPEN_MS)]);
    try {
      attachment = await cluster.withCredential(() => Attachment.#connect(cluster, url, deadline()));
      const knock = attachment.write.bind(attachment, Buffer.from(KNOCK));
      knock();
      knocks = setInterval(knock, 250);
      await once(attachment.#answered.signal, "abort", { signal: deadline() });
      if (attachment.ending) throw new Error(`the stream ended at once. ${attachment.stderr}`.trim());
      attachment.write(Buffer.from(ENTER));
      return attachment;
    } catch (error) {
      attachment?.close();
      throw new InfrastructureError(`could not attach to a pod: ${reasonOf(error)}`);
    } finally {
      clearInterval(knocks);
    }
  }

  static async #connect({ config }: Cluster, url: string, signal: AbortSignal): Promise<Attachment> {
    const options = { perMessageDeflate: false };
    await config.applyToHTTPSOptions(options as object);
    const attachment = new Attachment(new WebSocket(url, "v4.channel.k8s.io", options));
    await once(attachment.socket, "open", { signal }).catch((error) => {
      attachment.close();
      // The socket gives the status in its message only.
      throw /response: 401$/.test(error.message) ? new ApiException(401, "Unauthorized", undefined, {}) : error;
    });
    return attachment;
  }

  write(data: Buffer): void {
    for (let at = 0; at < data.length; at += MESSAGE_BYTES) {
      this.socket.send(Buffer.concat([Buffer.of(STDIN), data.subarray(at, at + MESSAGE_BYTES)]));
    }
  }

  close(): void {
    this.socket.terminate();
  }

  #receive(channel: number | undefined, data: Buffer): void {
    if (data.length === 0) return;
    if (channel === STDOUT && !this.stdout.push(data)) this.socket.pause();
    if (channel === STDERR) {
      if (data.includes(ANSWER)) this.#answered.abort();
      this.stderr = (this.stderr + data.toString().replaceAll(ANSWER, "")).slice(-2000);
    }
    if (channel === STATUS) this.ending = data.includes('"Success"') ? "container" : "connection";
  }
}
