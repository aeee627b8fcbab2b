import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll } from "vitest";
import type { ContainerSpec } from "../../src/sandbox/backend.js";
import { RUN_LABEL, type SandboxOptions } from "../../src/sandbox/backend.js";
import { Engine } from "../../src/sandbox/docker/engine.js";
import { listByLabel } from "../../src/sandbox/docker/sweep.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import type { Role, Sandbox } from "../../src/sandbox/sandbox.js";
import type { VisibleTask } from "../../src/task/task.js";
import { environmentOf } from "../../src/testing/runners.js";

/** A pool on the real engine for the tests of this file or block. Its containers carry `runId`. */
export function usePool(options: SandboxOptions = {}): { pool: SandboxPool; runId: string } {
  const shared = { runId: `test-${randomBytes(4).toString("hex")}` } as { pool: SandboxPool; runId: string };
  beforeAll(async () => {
    shared.pool = await SandboxPool.open(options, shared.runId);
  });
  afterAll(() => shared.pool?.close());
  return shared;
}

export async function withEngine<T>(work: (engine: Engine) => Promise<T>): Promise<T> {
  const engine = await Engine.connect();
  return work(engine).finally(() => engine.close());
}

/** A run's containers, in any state. */
export function containersOf(runId: string) {
  return withEngine((engine) => listByLabel(engine, `${RUN_LABEL}=${runId}`));
}

type Ending = (container: ReturnType<Engine["docker"]["getContainer"]>) => Promise<unknown>;

/** Plainly from outside. */
export const byEngine: Ending = (container) => container.kill();

/** As if from inside: kills the helper's second process, which ends the helper. */
export const fromWithin: Ending = async (container) =>
  (await container.exec({ User: "10003", Cmd: ["sh", "-c", "kill -9 -1"] })).start({ Detach: true });

/** Ends those of a run's containers in which a process has this in its command line, and gives their ids. */
export async function killWhereRunning(runId: string, command: string, end = byEngine): Promise<string[]> {
  const killed: string[] = [];
  await withEngine(async ({ docker }) => {
    for (const { Id } of await containersOf(runId)) {
      const container = docker.getContainer(Id);
      const processes = await container.top().catch(() => "");
      if (JSON.stringify(processes).includes(command))
        await end(container).then(
          () => killed.push(Id),
          () => {},
        );
    }
  });
  await sleep(50);
  return killed;
}

export async function takeSandbox(pool: SandboxPool, task: VisibleTask, role: Role): Promise<Sandbox> {
  return (await environmentOf(pool, task)).reserve(role).take();
}

export async function episodeSpec(pool: SandboxPool, task: VisibleTask): Promise<ContainerSpec> {
  return (await environmentOf(pool, task)).containerSpec("episode");
}
