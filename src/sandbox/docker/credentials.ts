import { join } from "node:path";
import { TaskError } from "../../errors.js";
import { dockerConfigDir, readDockerConfig } from "./endpoint.js";

/** In the engine's own terms. */
export interface Credentials {
  serveraddress: string;
  username?: string | undefined;
  password?: string | undefined;
  identitytoken?: string | undefined;
}

interface Config {
  auths?: Record<string, Omit<Credentials, "serveraddress"> & { auth?: string }>;
  credHelpers?: Record<string, string>;
  credsStore?: string;
}

/** The name under which `docker login` keeps Docker Hub's credentials. */
const HUB = "https://index.docker.io/v1/";

/** What the `docker` command would send to this image's registry: from a credential helper, or from config.json. */
export function credentialsFor(reference: string, env = process.env): Promise<Credentials | undefined> {
  return credentialsForHost(/^(localhost|[^/]*[.:][^/]*)\//.exec(reference)?.[1] ?? "docker.io", env);
}

export async function credentialsForHost(host: string, env = process.env): Promise<Credentials | undefined> {
  const config = readDockerConfig<Config>(join(dockerConfigDir(env), "config.json"));
  const serveraddress = /^(index\.|registry-1\.)?docker\.io$/.test(host) ? HUB : host;
  const helper = config?.credHelpers?.[serveraddress] ?? config?.credsStore;
  if (helper) return askHelper(`docker-credential-${helper}`, serveraddress, env);
  const hostOf = (address: string) => address.replace(/^https?:\/\//, "").split("/")[0];
  const entry = Object.entries(config?.auths ?? {}).find(([key]) => hostOf(key) === hostOf(serveraddress))?.[1];
  if (!entry) return undefined;
  const pair = /^([^:]*):(.*)$/s.exec(Buffer.from(entry.auth ?? "", "base64").toString());
  const [username, password] = pair ? pair.slice(1) : [entry.username, entry.password];
  return { serveraddress, username, password, identitytoken: entry.identitytoken };
}

async function askHelper(
  helper: string,
  serveraddress: string,
  env: NodeJS.ProcessEnv,
): Promise<Credentials | undefined> {
  const { execa } = await import("execa");
  const answer = await execa(helper, ["get"], { input: serveraddress, env, reject: false, timeout: 120_000 });
  // Docker, too, goes on without credentials if a helper that its configuration names isn't installed.
  if (answer.code === "ENOENT" || (answer.failed && /credentials not found/i.test(answer.stdout))) return undefined;
  const failure = `${helper} gave no credentials for ${serveraddress}`;
  if (answer.failed) throw new TaskError(`${failure}: ${answer.stderr || answer.stdout || answer.shortMessage}`);
  try {
    const { Username: username, Secret: secret } = JSON.parse(answer.stdout);
    return username === "<token>"
      ? { serveraddress, identitytoken: secret }
      : { serveraddress, username, password: secret };
  } catch {
    // The parser's message would quote the secret.
    throw new TaskError(`${failure}: its answer is not JSON`);
  }
}
