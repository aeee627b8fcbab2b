import { readFile } from "node:fs/promises";
import type { RequestOptions } from "node:https";
import { KubeConfig } from "@kubernetes/client-node";
import { messageOf, NoEngineError } from "../../errors.js";
import { type Credential, CredentialPlugin } from "./credential-plugin.js";
import { type Context, currentContext, hasPodAccount } from "./kubeconfig.js";

/** Where the cluster is, and who asks. Plain requests, watches and attachments all take their credentials from `config`. */
export interface Access {
  config: KubeConfig;
  plugin?: CredentialPlugin | undefined;
}

/** A user with any of these fields has no need of its plugin. */
const OWN_CREDENTIALS = ["token", "tokenFile", "username", "client-certificate", "client-certificate-data"];

/** Reads the configuration that kubectl would. It connects to nothing, and runs no plugin yet. */
export function loadAccess(): Access {
  try {
    const context = currentContext();
    if (context) return accessBy(context);
  } catch (error) {
    throw new NoEngineError(`could not read the kubeconfig: ${messageOf(error)}`);
  }
  if (!hasPodAccount()) {
    throw new NoEngineError("no Kubernetes cluster is configured: set KUBECONFIG to a file with a current context");
  }
  const config = new KubeConfig();
  config.loadFromCluster();
  return { config };
}

function accessBy({ namespace, cluster, user }: Context): Access {
  const { exec, tokenFile, token, ...rest } = user;
  const name = "current";
  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      "current-context": name,
      contexts: [{ name, context: { cluster: name, user: name, namespace } }],
      clusters: [{ name, cluster }],
      users: [{ name, user: { ...rest, token: tokenFile ? undefined : token } }],
    }),
  );
  const plugin = exec && !OWN_CREDENTIALS.some((key) => user[key]) ? new CredentialPlugin(exec, cluster) : undefined;
  if (plugin) authenticateWith(config, () => plugin.credential());
  // The file is read for each request, since whatever wrote it may renew it.
  if (tokenFile) authenticateWith(config, async () => ({ token: (await readFile(tokenFile, "utf8")).trim() }));
  return { config, plugin };
}

function authenticateWith(config: KubeConfig, credential: () => Promise<Credential>): void {
  config.addAuthenticator({
    isAuthProvider: () => true,
    async applyAuthentication(_user, options: RequestOptions) {
      const { token, clientCertificateData: cert, clientKeyData: key } = await credential();
      if (token) options.headers = { ...options.headers, Authorization: `Bearer ${token}` };
      if (cert) Object.assign(options, { cert, key });
    },
  });
}
