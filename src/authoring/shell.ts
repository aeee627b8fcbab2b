import { randomBytes } from "node:crypto";
import type { SandboxOptions } from "../sandbox/backend.js";
import { execInRun, type Terminal } from "../sandbox/docker/shell.js";
import { SandboxPool } from "../sandbox/pool.js";
import { startServices } from "../sandbox/services.js";
import { loadTask } from "../task/load.js";
import { environmentOf } from "../testing/runners.js";

export interface ShellOptions extends Pick<SandboxOptions, "runtime" | "allowMissingLimits"> {
  signal?: AbortSignal | undefined;
}

/** Opens a shell in an episode's sandbox, as the agent. Gives its exit code once the container is gone. */
export async function openShell(dir: string, terminal: Terminal, options: ShellOptions = {}): Promise<number> {
  const { visible } = await loadTask(dir);
  const runId = `shell-${randomBytes(6).toString("hex")}`;
  await using pool = await SandboxPool.open(options, runId, options.signal);
  try {
    const environment = await environmentOf(pool, visible);
    await using sandbox = await environment.reserve("episode").take();
    await startServices(sandbox, visible);
    return await execInRun(runId, environment.command("shell"), terminal);
  } finally {
    options.signal?.throwIfAborted();
  }
}
