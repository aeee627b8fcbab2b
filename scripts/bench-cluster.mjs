// Measures what the controller itself spends on Kubernetes, for docs/scaling.md. It needs KUBECONFIG and REGISTRY, as
// scripts/cluster.sh prints them, and an engine. Usage: node scripts/bench-cluster.mjs [EPISODES] [HELD]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadTask, Runner } from "../dist/index.js";
import { SandboxPool } from "../dist/sandbox/pool.js";
import { environmentOf } from "../dist/testing/runners.js";
import { scriptedAgent, writeTask } from "./bench/workload.mjs";

const [episodes = 40, held = 12] = process.argv.slice(2).map(Number);
const options = { backend: "kubernetes", registry: process.env.REGISTRY };
const dir = mkdtempSync(join(tmpdir(), "trap-bench-"));
const task = await loadTask(writeTask(join(dir, "task"), { limits: { memory_mb: 128 } }));

async function play(attempts) {
  const out = mkdtempSync(join(dir, "run-"));
  const run = new Runner({ ...options, tasks: [task], agents: [scriptedAgent()], attempts, parallel: 4, out });
  if (!(await run.run()).evaluations.every(({ repaired }) => repaired)) throw new Error("an episode was not repaired");
}

async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function holdOpen() {
  const pool = await SandboxPool.open(options);
  try {
    const environment = await environmentOf(pool, task.visible);
    await environment.reserve("episode").take();
    for (let count = 0; count < held; count += 4)
      await Promise.all([1, 2, 3, 4].map(() => environment.reserve("episode").startAhead()));
    return { idleCpuMsPerSandboxMinute: (await cpuMs(() => sleep(60_000))) / held };
  } finally {
    await pool.close();
  }
}

try {
  // The first run builds, pushes and calibrates, and loads the code.
  await play(4);
  const cpuMsPerEpisode = (await cpuMs(() => play(episodes))) / episodes;
  const peakMb = process.resourceUsage().maxRSS / 1024;
  const figures = Object.entries({ cpuMsPerEpisode, peakMb, ...(await holdOpen()) });
  console.log(Object.fromEntries(figures.map(([name, value]) => [name, Number(value.toPrecision(3))])));
} finally {
  rmSync(dir, { recursive: true });
}
