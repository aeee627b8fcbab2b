import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { V1Pod } from "@kubernetes/client-node";
import { execa } from "execa";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { parse, stringify } from "yaml";
import { packagePath } from "../../src/package.js";
import { RUN_LABEL, type SandboxOptions } from "../../src/sandbox/backend.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import { stubEnv } from "./env.js";
import { scratch } from "./scratch.js";

export const KUBECTL = packagePath(".cache/kubernetes/bin/kubectl");
const NAMESPACE = "trap-orchestrate";
const script = (command: string) => execa("bash", [packagePath("scripts/cluster.sh"), command]);

export interface TestCluster {
  options: SandboxOptions & { registry: string };
  /** The same, for the command line. */
  flags: string[];
  /** The path of the controller's kubeconfig. */
  kubeconfig: string;
  /** As the cluster's administrator, in the product's namespace. */
  kubectl(args: string[], input?: object): Promise<string>;
  /** Creates these objects for the length of one test. */
  apply(...objects: object[]): Promise<void>;
  pods(runId?: string): Promise<V1Pod[]>;
}

/** A real cluster for this file's tests. KUBECONFIG names the controller's account, which has only the shipped role. */
export function useCluster(): TestCluster {
  let admin = "";
  const cache = scratch();
  const cluster = {
    async kubectl(args, input) {
      const all = ["--kubeconfig", admin, "--cache-dir", cache, "--namespace", NAMESPACE, ...args];
      return (await execa(KUBECTL, all, { input: input ? JSON.stringify(input) : "" })).stdout;
    },
    async apply(...items) {
      const list = { apiVersion: "v1", kind: "List", items };
      onTestFinished(async () => void (await cluster.kubectl(["delete", "--ignore-not-found", "-f", "-"], list)));
      await cluster.kubectl(["create", "-f", "-"], list);
    },
    async pods(runId) {
      const selector = runId ? `${RUN_LABEL}=${runId}` : RUN_LABEL;
      return JSON.parse(await cluster.kubectl(["get", "pods", "--selector", selector, "--output", "json"])).items;
    },
  } as TestCluster;

  beforeAll(async () => {
    const printed = Object.fromEntries((await script("start")).stdout.split("\n").map((line) => line.split("=")));
    admin = printed.KUBECONFIG;
    cluster.options = { backend: "kubernetes", registry: printed.REGISTRY };
    cluster.flags = ["--backend", "kubernetes", "--registry", printed.REGISTRY];
    await cluster.kubectl(["apply", "-f", packagePath("docker/namespace.yaml")]);
    await eventually(() => cluster.kubectl(["get", "serviceaccount", "default"]));
    const config = parse(readFileSync(admin, "utf8"));
    config.users[0].user.token = await cluster.kubectl(["create", "token", "controller", "--duration", "2h"]);
    config.contexts[0].context.namespace = NAMESPACE;
    process.env.KUBECONFIG = cluster.kubeconfig = join(scratch(), "kubeconfig");
    writeFileSync(cluster.kubeconfig, stringify(config));
  });
  afterAll(async () => void (await script("stop")));
  return cluster;
}

/** A pool for one test. `patienceS` is how long its pods may wait. */
export async function testPool(options: SandboxOptions, patienceS?: number) {
  const runId = `test-${randomBytes(4).toString("hex")}`;
  if (patienceS) stubEnv({ TRAP_ORCHESTRATE_POD_WAIT_S: `${patienceS}` });
  const pool = await SandboxPool.open(options, runId);
  onTestFinished(() => pool.close());
  return { pool, runId };
}

export function eventually<T>(check: () => Promise<T>): Promise<T> {
  return vi.waitFor(check, { timeout: 180_000, interval: 500 });
}
