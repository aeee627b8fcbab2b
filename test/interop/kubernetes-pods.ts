import { text } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { environmentOf } from "../../src/testing/runners.js";
import { eventually, type TestCluster, testPool } from "../support/cluster.js";
import { episodeSpec, takeSandbox } from "../support/engine.js";
import { testEpisode } from "../support/episode.js";
import { makeTask, treeOf } from "../support/tasks.js";

export function pods(cluster: TestCluster): void {
  /** Has the cluster rewrite one run's pods as it admits them, as a service mesh would. */
  async function rewritePods(runId: string, path: string, value: string): Promise<void> {
    const head = { apiVersion: "admissionregistration.k8s.io/v1beta1", metadata: { name: runId } };
    const expression = `[JSONPatch{op: "replace", path: "${path}", value: ${value}},
      JSONPatch{op: "add", path: "/metadata/labels/rewritten", value: "yes"}]`;
    const spec = {
      matchConstraints: {
        objectSelector: { matchLabels: { "trap-orchestrate.run": runId } },
        resourceRules: [{ apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["pods"] }],
      },
      reinvocationPolicy: "Never",
      mutations: [{ patchType: "JSONPatch", jsonPatch: { expression } }],
    };
    await cluster.apply(
      { ...head, kind: "MutatingAdmissionPolicy", spec },
      { ...head, kind: "MutatingAdmissionPolicyBinding", spec: { policyName: runId } },
    );
    // A policy takes a moment to come into force.
    const init = { image: "x", command: [..."abcde"], securityContext: { capabilities: { add: ["CHOWN"] } } };
    const probe = {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: "probe", labels: { "trap-orchestrate.run": runId } },
      spec: { initContainers: [{ ...init, name: "first" }], containers: [{ ...init, name: "second" }] },
    };
    await eventually(async () =>
      expect(await cluster.kubectl(["create", "--dry-run=server", "-o", "json", "-f", "-"], probe)).toContain(
        "rewritten",
      ),
    );
  }

  describe("a pod", () => {
    it("runs any command with its text unchanged, and loses none of its first output", async () => {
      const { pool } = await testPool(cluster.options);
      const { visible } = await makeTask();
      const words = "$(GREETING) $$ $ ünï\n'";
      const container = await pool.backend.start({
        ...(await episodeSpec(pool, visible)),
        command: ["sh", "-c", 'printf "%s|%s|" "$1" "$GREETING"; echo oops >&2; head -c 4', "sh", words],
        env: { GREETING: "$$(HOME)" },
      });
      container.write(Buffer.from("sent"));
      expect(await text(container.stdout)).toBe(`${words}|$$(HOME)|sent`);
      expect(container.stderr()).toBe("oops\n");
      expect(await container.outsideCause()).toBeUndefined();
    });

    it("loads nothing that its image names before the command does", async () => {
      const { pool, runId } = await testPool(cluster.options);
      const { visible } = await makeTask();
      const Dockerfile = "ARG BASE\nFROM $BASE\nCOPY list /etc/ld.so.preload\n";
      const context = treeOf({ Dockerfile, list: "/absent.so\n" });
      const image = await pool.backend.images.build({
        kind: "agent",
        context,
        base: (await environmentOf(pool, visible)).image,
      });
      const container = await pool.backend.start({ ...(await episodeSpec(pool, visible)), image, command: ["true"] });
      await text(container.stdout);
      const log = await cluster.kubectl(["logs", `${(await cluster.pods(runId))[0]?.metadata?.name}`]);
      // Each program that reads the list complains once.
      expect(log.match(/absent\.so/g)).toHaveLength(1);
    });

    it("shows nothing of the cluster, and has no file on the node's disk to write to", async () => {
      const { run } = await testEpisode((await testPool(cluster.options)).pool, await makeTask());
      expect((await run("env")).output).not.toMatch(/KUBERNETES|TRAP_/);
      const mounted = await run("for path in $(cut -d' ' -f2 /proc/mounts); do [ -w $path ] && echo $path; done");
      const writable = mounted.output.split("\n").filter((path) => path && !path.startsWith("/proc/"));
      expect(writable.sort()).toEqual(["/dev/mqueue", "/dev/shm", "/tmp", "/workspace"]);
      expect((await run("id -un; id -gn; stat -c %a /tmp")).output).toBe("agent\nagent\n1777\n");
    });

    it("has a count of processes of its own", async () => {
      const { pool } = await testPool(cluster.options);
      const task = await makeTask();
      const [hog, neighbour] = await Promise.all([testEpisode(pool, task), testEpisode(pool, task)]);
      const spawn = (seconds: number) => `import os, time
for _ in range(200): os.posix_spawn("/bin/sleep", ["sleep", "500"], {})
time.sleep(${seconds})`;
      const both = await Promise.all([hog.python(spawn(5)), neighbour.python(spawn(5))]);
      expect(both).toMatchObject([{ ok: true }, { ok: true }]);
    });

    it("is refused before anything runs in it, if its network is still up", async () => {
      const { pool, runId } = await testPool(cluster.options);
      await rewritePods(runId, "/spec/initContainers/0/command/4", '"true"');
      await expect(takeSandbox(pool, (await makeTask()).visible, "episode")).rejects.toThrow(
        "the sandbox has a network (interfaces up: eth0), so nothing was run in it",
      );
    });

    it("doesn't start if its network can't be taken down", async () => {
      const { pool, runId } = await testPool(cluster.options);
      const { visible } = await makeTask();
      await rewritePods(runId, "/spec/initContainers/0/securityContext/capabilities/add", '["CHOWN"]');
      await expect(pool.backend.start(await episodeSpec(pool, visible))).rejects.toThrow(
        "eth0 could not be taken down",
      );
    });

    it("gives the cluster's reason if its image can't be pulled", async () => {
      const { pool, runId } = await testPool(cluster.options);
      const { visible } = await makeTask();
      await rewritePods(runId, "/spec/initContainers/0/image", `"${cluster.options.registry}/absent:1"`);
      await expect(pool.backend.start(await episodeSpec(pool, visible))).rejects.toThrow(/absent:1.*not found/);
    });

    it("runs under the runtime class that is asked for, or not at all", async () => {
      const { visible } = await makeTask();
      const unknown = await testPool({ ...cluster.options, runtime: "unknown" });
      await expect(takeSandbox(unknown.pool, visible, "episode")).rejects.toThrow('RuntimeClass "unknown" not found');
      await cluster.apply({
        apiVersion: "node.k8s.io/v1",
        kind: "RuntimeClass",
        metadata: { name: "own" },
        handler: "runc",
      });
      const { pool, runId } = await testPool({ ...cluster.options, runtime: "own" });
      await takeSandbox(pool, visible, "episode");
      expect(await cluster.pods(runId)).toMatchObject([
        { spec: { runtimeClassName: "own", containers: [{ image: expect.stringMatching(/\/task@sha256:/) }] } },
      ]);
    });
  });
}
