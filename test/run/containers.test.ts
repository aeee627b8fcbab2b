import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import type { Agent } from "../../src/episode/agent.js";
import { InfrastructureError, TaskError } from "../../src/errors.js";
import { Runner } from "../../src/run/runner.js";
import { RUN_LABEL } from "../../src/sandbox/backend.js";
import { usePool, withEngine } from "../support/engine.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { makeTask } from "../support/tasks.js";

const engine = usePool();

it("a run of different tasks and uneven episodes has two containers for each place at most, and two more", async () => {
  const tasks = await Promise.all(
    [1, 2, 3, 4, 5, 6].map((number) => makeTask({ id: `task-${number}`, config: { title: `${number}` } })),
  );
  const uneven: Agent = { name: "uneven", play: ({ seed }) => sleep(seed % 3 === 0 ? 1500 : 0) };
  const out = newOut();
  const history = await withEngine(async ({ docker }) => {
    const filters = { type: ["container" as const], event: ["create", "destroy"], label: [RUN_LABEL] };
    const events: { Action: string; Actor: { Attributes: Record<string, string> } }[] = [];
    const lines = createInterface({ input: await docker.getEvents({ filters }) });
    lines.on("line", (line) => events.push(JSON.parse(line))).on("error", () => {});
    await new Runner({ tasks, agents: [uneven], attempts: 3, parallel: 3, out }).run();
    const { id } = readJsonFile(out, "run.json");
    return events.filter(({ Actor }) => Actor.Attributes[RUN_LABEL] === id).map(({ Action }) => Action);
  });
  let alive = 0;
  const peak = Math.max(...history.map((action) => (alive += action === "create" ? 1 : -1)));
  expect(peak).toBeGreaterThan(3);
  expect(peak).toBeLessThanOrEqual(2 * 3 + 2);
  // One to prepare each task, and two for each episode: none was started ahead in vain.
  expect(history.filter((action) => action === "create")).toHaveLength(6 + 2 * 18);
});

it("a pull that may pass is tried again, and one that the registry refuses is not", async () => {
  let [status, requests] = [500, 0];
  const registry = createServer((request, response) => {
    const code = { 404: "MANIFEST_UNKNOWN", 429: "TOOMANYREQUESTS" }[status] ?? "UNKNOWN";
    if (request.url === "/v2/") return response.end("{}");
    requests++;
    response.writeHead(status, { "content-type": "application/json" });
    response.end(JSON.stringify({ errors: [{ code, message: code.toLowerCase().replace("_", " ") }] }));
  }).listen(0, "127.0.0.1");
  await once(registry, "listening");
  onTestFinished(() => void registry.close());
  const pull = () =>
    engine.pool.backend.images.pull(`127.0.0.1:${(registry.address() as AddressInfo).port}/some/image:1`);

  for (status of [500, 429, 503]) {
    requests = 0;
    await expect(pull()).rejects.toThrow(InfrastructureError);
    expect(requests).toBeGreaterThan(0);
  }
  status = 404;
  await expect(pull()).rejects.toThrow(TaskError);
  requests = 0;
  await expect(pull()).rejects.toThrow(/manifest unknown/);
  expect(requests).toBe(0);
});
