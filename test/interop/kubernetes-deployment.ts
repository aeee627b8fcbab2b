import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, it, onTestFinished } from "vitest";
import { parseAllDocuments } from "yaml";
import { packagePath } from "../../src/package.js";
import { baseImage } from "../../src/sandbox/base-image.js";
import { environmentOf } from "../../src/testing/runners.js";
import { cli } from "../support/cli.js";
import { eventually, type TestCluster, testPool } from "../support/cluster.js";
import { stubEnv } from "../support/env.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { makeTask, writeTask } from "../support/tasks.js";

export function deployment(cluster: TestCluster): void {
  describe("a controller", () => {
    it("has no right in the cluster beyond its pods", async () => {
      const as = "--as=system:serviceaccount:trap-orchestrate:controller";
      const may = (what: string) =>
        cluster.kubectl(["auth", "can-i", as, ...what.split(" ")]).then(Boolean, () => false);
      const asked = [
        "create pods",
        "get secrets",
        "create pods --subresource=exec",
        "list pods -n default",
        "list nodes",
      ];
      expect(await Promise.all(asked.map(may))).toEqual([true, false, false, false, false]);
    });

    it("says what is missing: the registry, or a cluster", async () => {
      const grade = (flags: string[], env = {}) =>
        cli(["grade", "--task", writeTask(), "--patch", "/dev/null", ...flags], { env });
      const dir = writeFiles(scratch(), { empty: "apiVersion: v1\n" });
      expect(await grade(cluster.flags.slice(0, 2))).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining("needs --registry"),
      });
      expect(await grade(cluster.flags, { KUBECONFIG: join(dir, "empty") })).toMatchObject({
        exitCode: 3,
        stderr: expect.stringContaining("no Kubernetes cluster is configured"),
      });
    });

    it("with no engine says which image must be pushed first", async () => {
      stubEnv({ DOCKER_HOST: `unix://${scratch()}/absent.sock` });
      const { pool } = await testPool(cluster.options);
      const { visible } = await makeTask({ repo: { "tests/test_unpushed.py": "" } });
      await expect(environmentOf(pool, visible)).rejects.toThrow(/image is not in the registry.*Push it first/);
    });

    it("runs in the cluster from the shipped image and manifests, on images that were pushed before", async () => {
      const task = "tasks/split-invoice";
      const { pool } = await testPool(cluster.options);
      const pushing = await cli([
        "run",
        ...cluster.flags,
        "--tasks",
        packagePath(task),
        "--agent",
        "noop",
        "--out",
        scratch(),
      ]);
      expect(pushing.exitCode, pushing.stderr).toBe(0);
      const image = `${cluster.options.registry}/controller:test`;
      await buildController((await baseImage(pool.backend.images, "python")).reference, image);
      // It finds the hard suite too, and so gets as far as looking for a cluster.
      const hard = ["run", "--rm", "--network=none", image, ...cluster.flags, "--tasks=hard"];
      await expect(execa("docker", hard)).rejects.toThrow("no Kubernetes cluster is configured");

      const job = parseAllDocuments(
        readFileSync(packagePath("docker/job.yaml"), "utf8").replaceAll(
          "registry.example/trap",
          cluster.options.registry,
        ),
      );
      const [claim, { spec, ...head }] = job.map((document) => document.toJS());
      const pod = spec.template.spec;
      pod.containers[0].image = image;
      pod.containers[0].args.push(`--tasks=/app/${task}`, "--agent=gold", "--json");
      // This cluster's registry is on its node's loopback, and it has nothing to make volumes with.
      pod.hostNetwork = true;
      pod.volumes[0] = { name: "results", emptyDir: {} };
      await cluster.kubectl(["create", "--dry-run=server", "-f", "-"], claim);
      await cluster.apply({ ...head, spec });
      const status = (field: string) => cluster.kubectl(["get", "job", "controller", "-o", `jsonpath=${field}`]);
      await eventually(async () => expect(await status("{.status.succeeded}{.status.failed}")).toBe("1"));
      const log = await cluster.kubectl(["logs", "job/controller"]);
      expect(await status("{.status.succeeded}"), log).toBe("1");
      expect(log).toMatch(/"repaired": 1/);
      expect(await cluster.pods()).toEqual([]);
    });
  });
}

/** Builds docker/Dockerfile on a base made of this machine's own Node and npm, since no image registry is at hand. */
async function buildController(debian: string, image: string): Promise<void> {
  const docker = (...args: string[]) => execa("docker", args, { cwd: packagePath("") });
  const npm = dirname(dirname(realpathSync((await execa("which", ["npm"])).stdout)));
  const certificates = process.env.NODE_EXTRA_CA_CERTS;
  const context = writeFiles(scratch(), {
    "extra.crt": certificates && existsSync(certificates) ? readFileSync(certificates) : "",
    Dockerfile: `FROM ${debian}
COPY node /usr/local/bin/node
COPY npm /usr/local/lib/npm
COPY extra.crt /usr/local/share/
RUN ln -s ../lib/npm/bin/npm-cli.js /usr/local/bin/npm
ENV NODE_EXTRA_CA_CERTS=/usr/local/share/extra.crt NPM_CONFIG_REGISTRY=${(await execa("npm", ["config", "get", "registry"])).stdout}
`,
  });
  await execa("cp", ["-rL", process.execPath, npm, context]);
  const base = "trap-orchestrate-test/node";
  await docker("build", "--tag", base, context);
  onTestFinished(async () => void (await docker("rmi", image, base).catch(() => {})));
  await docker(
    "build",
    "--network=host",
    "--file=docker/Dockerfile",
    `--build-arg=BASE=${base}`,
    `--tag=${image}`,
    ".",
  );
  await docker("push", image);
}
