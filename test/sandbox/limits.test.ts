// A proxy before the real engine makes it lose a limit. test/interop/engines.test.ts has an engine that really does.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import { cli } from "../support/cli.js";
import { containersOf, takeSandbox } from "../support/engine.js";
import { type Faults, injectFaults } from "../support/faulty-engine.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { makeTask, writeTask } from "../support/tasks.js";

const PIDS_WARNING =
  "Your kernel does not support PIDs limit capabilities or the cgroup is not mounted. PIDs limit discarded.";

it.each<[string, Faults]>([
  ["memory, CPU, processes (it says so", { info: { CgroupDriver: "none" } }],
  ["CPU (it says so", { info: { CpuCfsQuota: false } }],
  ["processes (it warned", { created: { Warnings: [PIDS_WARNING] } }],
  ["memory (a container's own", { hostConfig: { Memory: 0, MemorySwap: 0 } }],
  ["CPU, processes (a container's own", { hostConfig: { CpuQuota: 0, PidsLimit: 100_000 } }],
])("no sandbox is handed out where there is no limit on %s", async (reason, faults) => {
  await injectFaults(faults);
  const runId = `limits-${process.pid}`;
  const take = async () => {
    await using pool = await SandboxPool.open({}, runId);
    await takeSandbox(pool, (await makeTask()).visible, "episode");
  };
  await expect(take()).rejects.toThrow(`the engine sets no limit on ${reason}`);
  expect(await containersOf(runId)).toEqual([]);
});

it("a run and doctor refuse such an engine unless a flag allows it, which the run records", async () => {
  const [refusedOut, out] = [newOut(), newOut()];
  const run = ["--tasks", writeTask(), "--agent", "noop"];
  // The task is then in the cache, so the first sandbox to be refused is an episode's, and the agent mustn't be blamed.
  await using pool = await SandboxPool.open();
  await new Evaluator({ pool }).prepare(await makeTask());
  await injectFaults({ hostConfig: { PidsLimit: 0 } });
  const refusal = expect.stringMatching(/no limit on processes.*controllers: pids\..*--allow-missing-limits/);
  expect(await cli([...run, "--out", refusedOut])).toMatchObject({ exitCode: 2, stderr: refusal });
  expect(existsSync(join(refusedOut, "episodes/toy.noop.misleading.1/evaluation.json"))).toBe(false);
  const doctor = await cli(["doctor", "--json"]);
  expect([doctor.exitCode, JSON.parse(doctor.stdout).checks.at(-1)]).toEqual([
    1,
    { name: "limits", ok: false, detail: refusal },
  ]);

  expect(await cli(["doctor", "--allow-missing-limits"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("there is no limit on processes,"),
  });
  expect((await cli([...run, "--out", out, "--allow-missing-limits"])).exitCode).toBe(0);
  expect(readJsonFile(out, "run.json").allow_missing_limits).toBe(true);
  expect(readJsonFile(out, "summary.json").conditions.allow_missing_limits).toBe(true);
  const resumed = await cli([...run, "--out", out, "--resume"]);
  expect(resumed.stderr).toContain("--allow-missing-limits was true, and is now unset");
});
