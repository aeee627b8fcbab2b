import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Watch } from "@kubernetes/client-node";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { packagePath } from "../../src/package.js";
import { loadAccess } from "../../src/sandbox/kubernetes/access.js";
import { Attachment } from "../../src/sandbox/kubernetes/attach.js";
import { Cluster } from "../../src/sandbox/kubernetes/cluster.js";
import { currentContext } from "../../src/sandbox/kubernetes/kubeconfig.js";
import { eventually, KUBECTL, type TestCluster, testPool } from "../support/cluster.js";
import { takeSandbox } from "../support/engine.js";
import { stubEnv } from "../support/env.js";
import { credentialPlugin, EXEC_V1 } from "../support/kubeconfig.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { makeTask } from "../support/tasks.js";

/** A kubeconfig whose context, cluster and user all have one name. */
function configOf(name: string, cluster: object, user: object, namespace = "trap-orchestrate") {
  return {
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name, namespace } }],
    clusters: [{ name, cluster }],
    users: [{ name, user }],
  };
}

export function access(cluster: TestCluster): void {
  /** Where the test cluster is, and the controller's token. */
  function controller(): { place: { server: string; "certificate-authority": string }; token: string } {
    const { clusters, users } = parse(readFileSync(cluster.kubeconfig, "utf8"));
    return { place: clusters[0].cluster, token: users[0].user.token };
  }

  function logInAs(user: object, dir = scratch(), more: object = {}): void {
    writeFiles(dir, { config: stringify(configOf("test", { ...controller().place, ...more }, user)) });
    stubEnv({ KUBECONFIG: join(dir, "config") });
  }

  async function expectPodAndWatch(): Promise<void> {
    const { pool, runId } = await testPool(cluster.options);
    const sandbox = await takeSandbox(pool, (await makeTask()).visible, "episode");
    expect(await sandbox.send({ op: "poll" })).toMatchObject({ exitCode: 0 });
    await pool.close();
    expect(await cluster.pods(runId)).toEqual([]);
    // The back end lists pods again whenever its watch ends, so it would get by with one that is refused.
    const watch = new Watch(loadAccess().config);
    const path = "/api/v1/namespaces/trap-orchestrate/pods";
    expect(await new Promise((done) => watch.watch(path, { timeoutSeconds: 1 }, () => {}, done))).toBeNull();
  }

  describe("several kubeconfig files", () => {
    const file = (name: string, mark: string, user: object = { username: mark }) =>
      configOf(name, { server: `https://${mark}.invalid` }, user, mark);
    const files = {
      a: file("a", "a"),
      b: file("b", "b"),
      "also-a": file("a", "other", { username: "other", as: "only-here" }),
      "no-current": { ...file("a", "bare"), "current-context": "" },
      "picks-b": { "current-context": "b", clusters: null, contexts: null, users: null },
      mixes: { "current-context": "m", contexts: [{ name: "m", context: { cluster: "b", user: "a" } }] },
      twice: { ...file("a", "a"), clusters: [...file("a", "one").clusters, ...file("a", "two").clusters] },
    };

    it.each([
      ["a:b", "a"],
      ["b:a", "b"],
      ["a:also-a", "a"],
      ["also-a:a:also-a", "other"],
      ["no-current:b:a", "b"],
      ["no-current:a", "bare"],
      ["picks-b:a:b", "b"],
      ["mixes:a:also-a:b", "b"],
      [":absent:empty:comment::b:a:", "b"],
      ["absent:no-current", undefined],
      ["picks-b:a", undefined],
      ["a:broken", undefined],
      ["twice", undefined],
    ])("are merged as kubectl merges them: %s", async (list, host) => {
      const texts = Object.fromEntries(Object.entries(files).map(([name, config]) => [name, stringify(config)]));
      const dir = writeFiles(scratch(), { ...texts, empty: "", comment: "# Nothing yet.\n", broken: "users: [" });
      stubEnv({ KUBECONFIG: list.replace(/[^:]+/g, (name) => join(dir, name)) });
      const theirs = await execa(KUBECTL, ["config", "view", "--minify", "--raw", "--output=json"]).then(
        ({ stdout }) => {
          const { contexts, clusters, users } = JSON.parse(stdout);
          return { namespace: contexts[0].context.namespace, cluster: clusters[0].cluster, user: users[0].user };
        },
        () => undefined,
      );
      const ours = await Promise.resolve()
        .then(currentContext)
        .catch(() => undefined);
      expect(ours).toEqual(theirs);
      expect(ours?.cluster.server).toBe(host && `https://${host}.invalid`);
    });

    it("lead to the first one's cluster, with each path taken from its own file's folder", async () => {
      const { place, token } = controller();
      const { clusters, users, ...first } = configOf(
        "test",
        { ...place, "certificate-authority": "ca.crt" },
        { tokenFile: "../secrets/token" },
      );
      const dir = writeFiles(scratch(), {
        "first/config": stringify({ ...first, clusters }),
        "first/ca.crt": readFileSync(place["certificate-authority"]),
        "deep/second/config": stringify({ users }),
        "deep/secrets/token": `${token}\n`,
        last: stringify(configOf("last", place, { token }, "default")),
      });
      stubEnv({ KUBECONFIG: ["first/config", "deep/second/config", "last"].map((path) => join(dir, path)).join(":") });
      await execa(KUBECTL, ["--cache-dir", scratch(), "get", "pods"]);
      await expectPodAndWatch();
      const open = new Cluster(loadAccess());
      writeFileSync(join(dir, "deep/secrets/token"), "replaced");
      await expect(open.find("any")).rejects.toThrow("could not list pods: the cluster refused the credentials");
    });
  });

  describe("a credential plugin", () => {
    const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "trap" } }];
    const env = [
      { name: "OWN", value: "set" },
      { name: "KUBERNETES_EXEC_INFO", value: "{}" },
    ];

    it.each([
      ["by default", {}, {}, false],
      ["of the cluster", { provideClusterInfo: true }, {}, false],
      [
        "of the cluster's extension",
        { provideClusterInfo: true, args: ["a b"], env },
        { extensions, "tls-server-name": "127.0.0.1" },
        false,
      ],
      ["on a terminal", { apiVersion: `${EXEC_V1}beta1`, interactiveMode: undefined }, {}, true],
      ["on a terminal that it doesn't want", { interactiveMode: "Never" }, {}, true],
    ])("is told what kubectl tells it %s", async (_, settings, more, onTerminal) => {
      const { dir, exec, told } = credentialPlugin({ token: controller().token });
      logInAs({ exec: { ...exec, ...settings, command: "./plugin" } }, dir, more);
      writeFiles(dir, {
        "ours.mjs": `import { CredentialPlugin } from "${packagePath("dist/sandbox/kubernetes/credential-plugin.js")}";
import { currentContext } from "${packagePath("dist/sandbox/kubernetes/kubeconfig.js")}";
const { user, cluster } = currentContext();
await new CredentialPlugin(user.exec, cluster).credential();`,
      });
      for (const command of [`${KUBECTL} get --raw /version`, `${process.execPath} ${dir}/ours.mjs`]) {
        await (onTerminal ? execa("script", ["-qec", command, "/dev/null"]) : execa("sh", ["-c", command]));
      }
      const [theirs, ours] = told();
      expect(ours).toEqual(theirs);
      expect(ours.terminal).toBe(onTerminal && !Object.values(settings).includes("Never"));
    });

    it("serves requests, watches and attachments with a token, and is run again when that expires", async () => {
      const { token } = controller();
      const { exec, told } = credentialPlugin({ token: "old", expirationTimestamp: "2020-01-01T00:00:00Z" }, { token });
      logInAs({ exec });
      await expectPodAndWatch();
      // Twice for the back end, and once for the test's own watch.
      expect(told()).toHaveLength(3);
    });

    it("serves them with a certificate", async () => {
      const certificate = controller().place["certificate-authority"];
      const [clientCertificateData, clientKeyData] = [certificate, join(dirname(certificate), "tls.key")].map((path) =>
        readFileSync(path, "utf8"),
      );
      const apiGroup = "rbac.authorization.k8s.io";
      await cluster.apply({
        apiVersion: `${apiGroup}/v1`,
        kind: "RoleBinding",
        metadata: { name: "certificate" },
        roleRef: { apiGroup, kind: "Role", name: "controller" },
        subjects: [{ apiGroup, kind: "User", name: "cluster" }],
      });
      await eventually(() => cluster.kubectl(["auth", "can-i", "--as=cluster", "list", "pods"]));
      logInAs({ exec: credentialPlugin({ clientCertificateData, clientKeyData }).exec });
      await expectPodAndWatch();
    });

    it("is run again when the cluster refuses its token, but only once", async () => {
      const { token } = controller();
      const revoked = (...later: object[]) => {
        const { exec, told } = credentialPlugin({ token: "revoked" }, ...later);
        logInAs({ exec });
        return { open: new Cluster(loadAccess()), told };
      };
      const attach = (open: Cluster) => Attachment.open(open, "absent", new AbortController().signal);
      expect(await revoked({ token }).open.find("absent")).toBeUndefined();
      await expect(attach(revoked({ token }).open)).rejects.toThrow("404");
      const { open, told } = revoked();
      await expect(open.find("absent")).rejects.toThrow("could not list pods: the cluster refused the credentials");
      await expect(attach(open)).rejects.toThrow("could not attach to a pod: the cluster refused the credentials");
      expect(told()).toHaveLength(3);
    });

    it("stops the run with its own words if it fails, and isn't run for a user who has a token", async () => {
      const exec = { apiVersion: EXEC_V1, command: "sh", args: ["-c", "echo session expired >&2; exit 1"] };
      logInAs({ exec });
      await expect(testPool(cluster.options)).rejects.toMatchObject({
        name: "NoEngineError",
        message: expect.stringContaining("the credential plugin sh failed with exit code 1. session expired"),
      });
      logInAs({ exec, token: controller().token });
      expect(await new Cluster(loadAccess()).find("absent")).toBeUndefined();
    });
  });
}
