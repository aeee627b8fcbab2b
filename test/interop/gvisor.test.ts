import { conformance } from "../sandbox/conformance.js";
import { IN_MEMORY, NO_PYTHON, ON_DISK } from "../sandbox/subjects.js";
import { containersOf, withEngine } from "../support/engine.js";

for (const subject of [IN_MEMORY, ON_DISK, NO_PYTHON])
  conformance("gVisor", () => ({ runtime: "runsc" }), subject, { memoryEndsSandbox: true, cpuSeconds });

/** Of the run's oldest container. gVisor's own clock counts a throttled process as running. */
async function cpuSeconds(runId: string): Promise<number> {
  const oldest = (await containersOf(runId)).at(-1)?.Id ?? "";
  const stats = await withEngine((engine) =>
    engine.docker.getContainer(oldest).stats({ stream: false, "one-shot": true }),
  );
  return stats.cpu_stats.cpu_usage.total_usage / 1e9;
}
