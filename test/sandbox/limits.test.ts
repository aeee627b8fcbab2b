// A proxy before the real engine makes it lose a limit. test/interop/engines.test.ts has an engine that really does.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, request } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { findEndpoint } from "../../src/sandbox/docker/endpoint.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import { cli } from "../support/cli.js";
import { containersOf, takeSandbox } from "../support/engine.js";
import { stubEnv } from "../support/env.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { makeTask, writeTask } from "../support/tasks.js";

interface Faults {
  /** Laid over the engine's account of itself. */
  info?: object;
  /** Laid over the settings of each new container. */
  hostConfig?: object;
  /** Laid over the engine's answer to that. */
  created?: object;
}

async function injectFaults({ info, hostConfig, created }: Faults): Promise<void> {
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
  await injectFaults({ hostConfig: { PidsLimit: 0 } });
  const [refusedOut, out] = [newOut(), newOut()];
  const run = ["--tasks", writeTask(), "--agent", "noop"];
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
