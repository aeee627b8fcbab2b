import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { findEndpoint } from "../../src/sandbox/docker/endpoint.js";
import { stubEnv } from "./env.js";
import { scratch } from "./scratch.js";

export interface Faults {
  /** Laid over the engine's account of itself. */
  info?: object;
  /** Laid over the settings of each new container. */
  hostConfig?: object;
  /** Laid over the engine's answer to that. */
  created?: object;
}

/** For one test, puts a proxy before the real engine. It passes on containers' streams, and no session of BuildKit. */
export async function injectFaults({ info, hostConfig, created }: Faults): Promise<void> {
  const socketPath = findEndpoint().host.replace("unix://", "");
  const proxy = createServer(async (incoming, outgoing) => {
    const { method, url: path = "", headers } = incoming;
    const creates = path.startsWith("/containers/create");
    const { "content-length": _, ...others } = headers;
    const passed = request({ socketPath, method, path, headers: others, agent: false }).on("error", () => {});
    if (creates) {
      const settings = (await json(incoming)) as { HostConfig: object };
      passed.end(JSON.stringify({ ...settings, HostConfig: { ...settings.HostConfig, ...hostConfig } }));
    } else incoming.pipe(passed);
    passed.on("response", async (answer: IncomingMessage) => {
      const change = creates ? created : path === "/info" && info;
      outgoing.statusCode = answer.statusCode as number;
      if (change) outgoing.end(JSON.stringify({ ...((await json(answer)) as object), ...change }));
      else answer.pipe(outgoing);
    });
  }).on("upgrade", ({ url }, near) => {
    if (url === "/session") return void near.end("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
    const far = connect(socketPath).on("error", () => near.destroy());
    far.write(`POST ${url} HTTP/1.1\r\nHost: engine\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n`);
    near.on("error", () => far.destroy());
    near.pipe(far).pipe(near);
  });
  const path = join(scratch(), "engine.sock");
  await once(proxy.listen(path), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  stubEnv({ DOCKER_HOST: `unix://${path}` });
}
