import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { CredentialPlugin } from "../../src/sandbox/kubernetes/credential-plugin.js";
import { currentContext } from "../../src/sandbox/kubernetes/kubeconfig.js";
import { stubEnv } from "../support/env.js";
import { credentialPlugin, EXEC_V1 } from "../support/kubeconfig.js";
import { scratch, writeFiles } from "../support/scratch.js";

// What a real kubectl and a real cluster make of the same is tested in test/interop/kubernetes-access.ts.

const CONFIG = `current-context: a
contexts: [{ name: a, context: { cluster: a, user: a } }]
clusters: [{ name: a, cluster: { server: "https://a.invalid" } }]
`;

describe("a kubeconfig", () => {
  it("is ~/.kube/config only if KUBECONFIG is empty, and may have a BOM and CRLF", () => {
    const text = `\ufeff${CONFIG}users: [{ name: a, user: { tokenFile: token } }]\n`.replaceAll("\n", "\r\n");
    const home = writeFiles(scratch(), { ".kube/config": text });
    stubEnv({ HOME: home, KUBECONFIG: "" });
    expect(currentContext()?.user.tokenFile).toBe(join(home, ".kube/token"));
    stubEnv({ KUBECONFIG: join(home, "absent") });
    expect(currentContext()).toBeUndefined();
  });

  it.each([
    ["users: [{ name: a, user: { token: secret }", /config: is not valid YAML, at line 4$/],
    ["users: [{ name: a, user: { token: *secret } }]", /config: is not valid YAML/],
    ["users: secret", /config: users: .*expected array/],
    ["users: [{ name: b, user: { token: secret } }]", /there is no user named a in .*config$/],
    [
      "users: [{ name: a, user: { exec: { command: x, apiVersion: v0 } } }]",
      /config: user a: exec.apiVersion: .*v1beta1/,
    ],
  ])("that has %s is refused by name, with no credential quoted", (line, cause) => {
    stubEnv({ KUBECONFIG: join(writeFiles(scratch(), { config: CONFIG + line }), "config") });
    expect(currentContext).toThrow(cause);
    expect(currentContext).not.toThrow("secret");
  });
});

describe("a credential plugin", () => {
  const open = (exec: object) => new CredentialPlugin(exec as never, { server: "https://a.invalid" });

  it("is run once for all who ask, and again when its credential has expired or been refused", async () => {
    const { exec, told } = credentialPlugin(
      { token: "expired", expirationTimestamp: "2020-01-01T00:00:00Z" },
      { token: "lasting", expirationTimestamp: "2999-01-01T00:00:00.5+01:00" },
      { token: "endless" },
    );
    const plugin = open(exec);
    const ask = async () => (await plugin.credential()).token;
    expect(await Promise.all([ask(), ask(), ask()])).toEqual(["expired", "expired", "expired"]);
    const lasting = await plugin.credential();
    expect([lasting.token, await ask()]).toEqual(["lasting", "lasting"]);
    plugin.forget(lasting);
    expect(await ask()).toBe("endless");
    // A slow request's refusal of the old one.
    plugin.forget(lasting);
    expect(await ask()).toBe("endless");
    expect(told()).toHaveLength(3);
  });

  const says = (text: string) => ({ command: "echo", args: [text] });
  const answers = (status: object, apiVersion = EXEC_V1) =>
    says(JSON.stringify({ kind: "ExecCredential", apiVersion, status }));

  it.each([
    [{ command: "absent-plugin", installHint: "Ask your admin." }, "absent-plugin is not installed. Ask your admin."],
    [{ command: "sh", args: ["-c", "echo secret; echo log in >&2; exit 7"] }, "sh failed with exit code 7. log in"],
    [{ command: "true", interactiveMode: "Always" }, "true needs a terminal"],
    [says("secret"), "echo is not JSON"],
    [answers({ token: "secret" }, `${EXEC_V1}beta1`), `apiVersion: Invalid input: expected "${EXEC_V1}"`],
    [answers({}), "status: has no token and no certificate"],
    [answers({ clientKeyData: "secret" }), "status: has only one of a certificate and its key"],
    [answers({ token: "secret", expirationTimestamp: "soon" }), "status.expirationTimestamp"],
  ])("fails with the cause, and with no credential quoted: %#", async (exec, cause) => {
    const asked = open({ apiVersion: EXEC_V1, ...exec }).credential();
    await expect(asked).rejects.toThrow(cause);
    await expect(asked).rejects.not.toThrow("secret");
  });
});
