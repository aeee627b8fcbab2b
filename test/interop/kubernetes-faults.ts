import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { execaNode } from "execa";
import { describe, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../src/package.js";
import { eventually, type TestCluster, testPool } from "../support/cluster.js";
import { episodeSpec, takeSandbox } from "../support/engine.js";
import { stubEnv } from "../support/env.js";
import { testEpisode } from "../support/episode.js";
import { forwardTo } from "../support/forwarder.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { makeTask, writeTask } from "../support/tasks.js";

export function faults(cluster: TestCluster): void {
  const nameOf = async (runId: string) => (await cluster.pods(runId))[0]?.metadata?.name as string;
  const evict = (name: string) =>
    cluster.kubectl(["create", "--raw", `/api/v1/namespaces/trap-orchestrate/pods/${name}/eviction`, "-f", "-"], {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name },
    });

  async function startPython(code: string) {
    const { pool, runId } = await testPool(cluster.options);
    const { visible } = await makeTask();
    const spec = await episodeSpec(pool, visible);
    return { runId, container: await pool.backend.start({ ...spec, command: ["python3", "-c", code], memoryMb: 64 }) };
  }

  describe("a pod that ends unasked", () => {
    it("is replaced each time that it is evicted, deleted or cut off, and the episode goes on", async () => {
      const config = readFileSync(process.env.KUBECONFIG as string, "utf8");
      const port = /127\.0\.0\.1:(\d+)/.exec(config)?.[1];
      const line = await forwardTo({ host: "127.0.0.1", port: Number(port) });
      const dir = writeFiles(scratch(), { config: config.replace(`:${port}`, `:${line.port}`) });
      stubEnv({ KUBECONFIG: join(dir, "config") });
      const { pool, runId } = await testPool(cluster.options);
      const { run } = await testEpisode(pool, await makeTask());
      await run("echo kept >/tmp/mark");
      // Two deaths in one step would be the agent's doing. These are four, so none can have counted as one.
      const step = run("touch /tmp/waiting; until [ -e /tmp/go ]; do sleep 0.2; done; cat /tmp/mark");
      const seen = new Set<string>();
      const inside = (name: string, ...command: string[]) => cluster.kubectl(["exec", name, "--", ...command]);
      const remove = (name: string) => cluster.kubectl(["delete", "pod", name, "--wait=false"]);
      for (const act of [evict, line.cut, remove, line.cut, (name: string) => inside(name, "touch", "/tmp/go")]) {
        const name = await eventually(async () => {
          const fresh = await nameOf(runId);
          expect(seen).not.toContain(fresh);
          await inside(fresh, "test", "-e", "/tmp/waiting");
          return fresh;
        });
        seen.add(name);
        await act(name);
      }
      expect(await step).toMatchObject({ ok: true, done: false, output: "kept\n" });
    });

    it("is given up once the cluster has lost its node", async () => {
      const { runId, container } = await startPython("input()");
      const name = await nameOf(runId);
      // What the node controller writes after the best part of a minute without word from a kubelet.
      const patch = JSON.stringify({ status: { conditions: [{ type: "Ready", status: "False" }] } });
      await cluster.kubectl(["patch", "pod", name, "--subresource=status", "--patch", patch]);
      expect(await text(container.stdout)).toBe("");
      expect(await container.outsideCause()).toMatch(/node no longer reports|connection/);
    });

    it("is itself at fault for running out of memory", async () => {
      const { container } = await startPython('held = [b"x" * 2**23 for _ in range(32)]');
      await text(container.stdout);
      expect(await container.outsideCause()).toBeUndefined();
      expect(await container.outOfMemory?.()).toBe(true);
    });

    it("is itself at fault for an eviction that its own output brings about, but isn't evicted for full folders", async () => {
      const filled = await testPool(cluster.options);
      const { run } = await testEpisode(filled.pool, await makeTask({ config: { limits: { memory_mb: 256 } } }));
      await run("for folder in /tmp /dev/shm; do head -c 100M /dev/zero >$folder/fill; done");
      const name = await nameOf(filled.runId);
      const limits = [{ type: "Container", default: { "ephemeral-storage": "1Mi" } }];
      await cluster.apply({ apiVersion: "v1", kind: "LimitRange", metadata: { name: "disk" }, spec: { limits } });
      await sleep(1000);
      const { container, runId } = await startPython('print("x" * 2**22, flush=True); input()');
      await text(container.stdout);
      expect(await container.outsideCause()).toBeUndefined();
      expect(await cluster.pods(runId)).toMatchObject([{ status: { reason: "Evicted" } }]);
      expect((await run("echo more >>/tmp/fill")).output).toContain("No space left");
      expect(await nameOf(filled.runId)).toBe(name);
    });
  });

  describe("the pods of a controller that is killed", () => {
    it("end by themselves, attached to or not, and the next run sweeps them up and spares a live one's", async () => {
      const live = await testPool(cluster.options);
      await takeSandbox(live.pool, (await makeTask()).visible, "episode");
      const dir = writeFiles(scratch(), {
        "controller.mjs": `import { SandboxPool } from "${packagePath("dist/sandbox/pool.js")}";
import { environmentOf } from "${packagePath("dist/testing/runners.js")}";
import { loadTask } from "${packagePath("dist/index.js")}";
const pool = await SandboxPool.open(${JSON.stringify(cluster.options)}, "doomed");
const sandboxes = (await environmentOf(pool, (await loadTask(process.argv[2])).visible)).reserve("episode");
await sandboxes.take();
// The second pod is created, and the controller is killed before it can attach.
const { Attachment } = await import("${packagePath("dist/sandbox/kubernetes/attach.js")}");
Attachment.open = () => process.kill(process.pid, "SIGKILL");
await sandboxes.take();`,
      });
      const env = { TRAP_ORCHESTRATE_POD_WAIT_S: "15" };
      const controller = execaNode(join(dir, "controller.mjs"), [writeTask()], { env, reject: false });
      onTestFinished(() => void controller.kill());
      expect(await controller).toMatchObject({ signal: "SIGKILL" });
      // One gave up waiting for its controller, and the other saw its stream close.
      await eventually(async () => {
        const states = (await cluster.pods("doomed")).map(({ status }) => status?.containerStatuses?.[0]?.state);
        expect(states.map((state) => state?.terminated?.exitCode).sort()).toEqual([1, 75]);
      });
      await testPool(cluster.options);
      expect(await cluster.pods("doomed")).toEqual([]);
      expect(await cluster.pods(live.runId)).toHaveLength(1);
      await live.pool.close();
      expect(await cluster.pods(live.runId)).toEqual([]);
    });
  });
}
