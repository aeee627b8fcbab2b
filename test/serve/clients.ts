import { on, once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { listen } from "../../src/serve/listen.js";
import { Service, type ServiceOptions } from "../../src/serve/service.js";
import { markedTask, SCRIPT } from "../distractor/marked-task.js";
import { cli } from "../support/cli.js";
import { containersOf } from "../support/engine.js";
import { FIXED } from "../support/tasks.js";

export const TASK = markedTask({ files: SCRIPT });
export const FIX = { path: "stats/core.py", content: FIXED };

/** A server in this process, on loopback, for one test. */
export async function server({ token, ...options }: Partial<ServiceOptions> & { token?: string } = {}) {
  const log: string[] = [];
  const defaults = { tasks: [TASK], maxSessions: 8, idleSeconds: 600, log: (line: string) => void log.push(line) };
  const service = await Service.open({ ...defaults, ...options });
  const listener = await listen(service, { host: "127.0.0.1", port: 0, token });
  onTestFinished(async () => {
    listener[Symbol.dispose]();
    await service[Symbol.asyncDispose]();
  });
  return { url: listener.url, run: service.runId, log };
}

/** The built command, serving on loopback for one test. */
export async function serveCommand(args: string[] = [], env: Record<string, string> = {}) {
  const child = cli(["serve", "--tasks", TASK, "--port", "0", ...args], { env });
  onTestFinished(async () => {
    child.kill();
    await child;
  });
  const failed = child.then(({ stderr }) => [stderr]);
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  const [, url, run] = /on (\S+) and .*\(run ([\w-]+)\)/.exec(line) ?? expect.unreachable(line);
  return { child, url: url as string, run: run as string };
}

export async function openEnv(url: string, headers: Record<string, string> = {}) {
  const socket = new WebSocket(`${url}/ws`, { headers });
  const incoming = on(socket, "message");
  const closed = new Promise<number>((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  const received: string[] = [];
  const next = async () => {
    received.push(String((await incoming.next()).value[0]));
    return JSON.parse(received.at(-1) as string);
  };
  const ask = async (type: string, data?: object) => {
    socket.send(JSON.stringify({ type, data }));
    return (await next()).data;
  };
  return { socket, closed, received, next, ask };
}

export function overHttp(url: string, headers: Record<string, string> = {}) {
  return new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers } });
}

export async function mcp(transport: StreamableHTTPClientTransport | Transport) {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  await client.connect(transport as Transport);
  const received: unknown[] = [];
  const call = async (name: string, fields: Record<string, unknown> = {}) => {
    const result = await client.callTool({ name, arguments: fields }, undefined, { timeout: 300_000 });
    received.push(result);
    const text = (result.content as { text: string }[])[0]?.text;
    return { text, isError: result.isError, ...(result.structuredContent as { reward?: number | null }) };
  };
  return { client, call, received };
}

/** Removal is finished in the background, so this waits for it. */
export function expectContainers(run: string, count: number): Promise<void> {
  return expect.poll(async () => (await containersOf(run)).length, { timeout: 60_000, interval: 100 }).toBe(count);
}
