import { describe, expect, it } from "vitest";
import { packagePath } from "../../src/package.js";
import { Runner } from "../../src/run/runner.js";
import type { SandboxPool } from "../../src/sandbox/pool.js";
import type { VisibleTask } from "../../src/task/task.js";
import { environmentOf } from "../../src/testing/runners.js";
import { eventually, type TestCluster, testPool } from "../support/cluster.js";
import { episodeSpec, takeSandbox } from "../support/engine.js";
import { modelServer } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { makeTask } from "../support/tasks.js";

export function capacity(cluster: TestCluster): void {
  async function allowPods(count: number): Promise<void> {
    await cluster.apply({
      apiVersion: "v1",
      kind: "ResourceQuota",
      metadata: { name: "few" },
      spec: { hard: { pods: count } },
    });
    await eventually(async () =>
      expect(await cluster.kubectl(["get", "quota", "few", "-o", "json"])).toContain('"used"'),
    );
  }

  const agentSpec = async (pool: SandboxPool, task: VisibleTask) => ({
    ...(await episodeSpec(pool, task)),
    command: ["cat"],
  });

  describe("a cluster that is short of room", () => {
    it("finishes a run under a quota of one pod", async () => {
      await allowPods(1);
      const options = { ...cluster.options, tasks: [await makeTask()], agents: ["gold", "noop"], out: scratch() };
      const { evaluations } = await new Runner({ ...options, parallel: 2 }).run();
      expect(evaluations.map(({ verdict }) => verdict)).toEqual(["repaired", "failed"]);
    });

    it("takes back the room of a sandbox that was only started ahead", async () => {
      await allowPods(1);
      const { pool, runId } = await testPool(cluster.options);
      const { visible } = await makeTask();
      await (await environmentOf(pool, visible)).reserve("grading").startAhead();
      expect(await cluster.pods(runId)).toHaveLength(1);
      expect(await (await takeSandbox(pool, visible, "episode")).send({ op: "poll" })).toMatchObject({ exitCode: 0 });
    });

    it("lets image agents, which need two pods each, take turns in a quota of two", async () => {
      await allowPods(2);
      await modelServer(["OK"]);
      const { evaluations } = await new Runner({
        ...cluster.options,
        tasks: [await makeTask()],
        agents: [`image:${packagePath("test/agent/container/scripted")}`],
        agentModel: "openai:look,look,look",
        attempts: 3,
        out: scratch(),
      }).run();
      expect(evaluations).toMatchObject(Array(3).fill({ verdict: "repaired", episode: { stop_reason: "submitted" } }));
    });

    it("gives the cluster's reason where there can never be room", async () => {
      const { visible } = await makeTask({ config: { limits: { memory_mb: 1_000_000 } } });
      const { pool } = await testPool(cluster.options, 2);
      await expect(takeSandbox(pool, visible, "episode")).rejects.toThrow(
        /could not be scheduled.*Insufficient memory/,
      );
      await allowPods(0);
      await expect(takeSandbox(pool, visible, "episode")).rejects.toThrow(/exceeded quota: few/);
    });

    it("doesn't wait for ever to fit two pods into a quota of one", async () => {
      await allowPods(1);
      const { pool } = await testPool(cluster.options, 10);
      const { visible } = await makeTask();
      const sandboxes = (await environmentOf(pool, visible)).reserve("episode");
      await expect(sandboxes.startWith(await agentSpec(pool, visible))).rejects.toThrow(
        /no room for an agent beside its sandbox.*exceeded quota/,
      );
    });
  });
}
