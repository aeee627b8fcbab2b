// BuildKit calls its client back, by gRPC, on a connection that the client has opened: a session.
import { randomUUID } from "node:crypto";
import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Server, ServerCredentials, type sendUnaryData } from "@grpc/grpc-js";
import protobuf from "protobufjs";
import { MB } from "../../limits.js";
import { credentialsForHost } from "./credentials.js";
import type { Engine } from "./engine.js";

/** Those fields of BuildKit's messages that are used here. */
const { root: MESSAGES } = protobuf.parse(`syntax = "proto3";
  message Bytes { bytes data = 1; }
  message Registry { string host = 1; }
  message Login { string username = 1; string secret = 2; }
  message Health { int32 status = 1; }
  message Step { string digest = 1; string error = 7; }
  message Output { string step = 1; bytes text = 4; }
  message Status { repeated Step steps = 1; repeated Output outputs = 3; }`);

const SERVICE = {
  health: method("/grpc.health.v1.Health/Check", "Bytes", "Health"),
  credentials: method("/moby.filesync.v1.Auth/Credentials", "Registry", "Login"),
  upload: { ...method("/moby.upload.v1.Upload/Pull", "Bytes", "Bytes"), requestStream: true, responseStream: true },
};
const SERVING = 1;
/** gRPC takes no message of more than 4 MB. */
const MESSAGE_BYTES = MB;
const LOG_CHARS = 3000;

export interface Session extends Disposable {
  /** The options that make a build use BuildKit, and this session. */
  options: Record<string, string>;
  /** Why the context or a password could not be given, which says more than BuildKit's account of it. */
  failure?: unknown;
}

/**
 * Serves the context, and each registry's own credentials. The context can't be the body of the build's request:
 * Engine 26 with the containerd image store fails on that. dockerode's session gives one password to every registry.
 */
export async function openSession(engine: Engine, context: () => AsyncIterable<Buffer>): Promise<Session> {
  const id = randomUUID();
  const headers = {
    Upgrade: "h2c",
    "X-Docker-Expose-Session-Uuid": id,
    "X-Docker-Expose-Session-Grpc-Method": Object.values(SERVICE).map(({ path }) => path),
  };
  const socket = await engine.call("reach BuildKit", (signal) => engine.upgrade("/session", headers, signal));
  const server = new Server();
  const session: Session = {
    options: { version: "2", session: id, remote: `http://buildkit-session/${id}` },
    [Symbol.dispose]() {
      server.forceShutdown();
      socket.destroy();
    },
  };
  async function* messages() {
    try {
      for await (const chunk of context()) {
        for (let at = 0; at < chunk.length; at += MESSAGE_BYTES) yield { data: chunk.subarray(at, at + MESSAGE_BYTES) };
      }
    } catch (error) {
      session.failure = error;
      // Ending the call would pass for the end of the archive.
      session[Symbol.dispose]();
    }
  }
  server.addService(SERVICE, {
    health: (_call: unknown, answer: sendUnaryData<object>) => answer(null, { status: SERVING }),
    credentials: ({ request }: { request: { host: string } }, answer: sendUnaryData<object>) =>
      credentialsForHost(request.host).then(
        ({ username, password, identitytoken } = { serveraddress: request.host }) =>
          answer(null, identitytoken ? { secret: identitytoken } : { username, secret: password }),
        (error) => {
          session.failure = error;
          answer(error);
        },
      ),
    upload: (call: Writable) => pipeline(Readable.from(messages()), call).catch(() => {}),
  });
  server.createConnectionInjector(ServerCredentials.createInsecure()).injectConnection(socket);
  return session;
}

/** Steps run side by side, so what each prints is kept apart. */
export class StepLogs {
  readonly #logs = new Map<string, string>();
  #failed: string | undefined;

  /** Takes an entry of the build's trace, in base64. */
  add(entry: string): void {
    const { steps, outputs } = MESSAGES.lookupType("Status").decode(Buffer.from(entry, "base64")) as unknown as {
      steps: { digest: string; error: string }[];
      outputs: { step: string; text: Buffer }[];
    };
    for (const { step, text } of outputs)
      this.#logs.set(step, `${this.#logs.get(step) ?? ""}${text}`.slice(-LOG_CHARS));
    this.#failed ??= steps.find(({ error }) => error && !/context canceled/.test(error))?.digest;
  }

  /** The end of what the step that failed has printed. */
  get ofFailure(): string {
    return this.#logs.get(this.#failed ?? "") ?? "";
  }
}

function method(path: string, request: string, response: string) {
  const [asked, answered] = [MESSAGES.lookupType(request), MESSAGES.lookupType(response)];
  return {
    path,
    requestStream: false,
    responseStream: false,
    requestSerialize: (message: object) => Buffer.from(asked.encode(message).finish()),
    requestDeserialize: (bytes: Buffer) => asked.decode(bytes),
    responseSerialize: (message: object) => Buffer.from(answered.encode(message).finish()),
    responseDeserialize: (bytes: Buffer) => answered.decode(bytes),
  };
}
