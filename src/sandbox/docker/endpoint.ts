import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, NoEngineError } from "../../errors.js";
import { decodeDocument } from "../../text.js";
import { sha256 } from "../../tree/hash.js";

export interface Endpoint {
  /** As DOCKER_HOST would name it. */
  host: string;
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer; rejectUnauthorized: boolean };
}

/** The engine that the `docker` command would use; failing that, a rootless Docker's or Podman's socket. */
export function findEndpoint(env: NodeJS.ProcessEnv = process.env): Endpoint {
  const configDir = dockerConfigDir(env);
  if (env.DOCKER_HOST) {
    if (!env.DOCKER_TLS_VERIFY && !env.DOCKER_TLS) return { host: env.DOCKER_HOST };
    return { host: env.DOCKER_HOST, tls: readTls(env.DOCKER_CERT_PATH || configDir, Boolean(env.DOCKER_TLS_VERIFY)) };
  }
  const context =
    env.DOCKER_CONTEXT || readDockerConfig<{ currentContext?: string }>(join(configDir, "config.json"))?.currentContext;
  if (context && context !== "default") return contextEndpoint(configDir, context);
  const rootless = env.XDG_RUNTIME_DIR
    ? ["docker.sock", "podman/podman.sock"].map((name) => `${env.XDG_RUNTIME_DIR}/${name}`)
    : [];
  const sockets = ["/var/run/docker.sock", ...rootless];
  return { host: `unix://${sockets.find(existsSync) ?? sockets[0]}` };
}

export function dockerConfigDir(env: NodeJS.ProcessEnv = process.env): string {
  return env.DOCKER_CONFIG || join(env.HOME || homedir(), ".docker");
}

export function readDockerConfig<T>(path: string): T | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return JSON.parse(decodeDocument(readFileSync(path)).trim() || "{}");
  } catch (error) {
    throw new NoEngineError(`${path}: ${messageOf(error)}`);
  }
}

function contextEndpoint(configDir: string, name: string): Endpoint {
  type Meta = { Endpoints?: { docker?: { Host?: string; SkipTLSVerify?: boolean } } };
  const docker = readDockerConfig<Meta>(join(configDir, "contexts/meta", sha256(name), "meta.json"))?.Endpoints?.docker;
  if (!docker?.Host) throw new NoEngineError(`the Docker context ${name} does not exist in ${configDir}`);
  const tlsDir = join(configDir, "contexts/tls", sha256(name), "docker");
  if (!existsSync(tlsDir) && !docker.SkipTLSVerify) return { host: docker.Host };
  return { host: docker.Host, tls: readTls(tlsDir, !docker.SkipTLSVerify) };
}

function readTls(dir: string, verify: boolean): NonNullable<Endpoint["tls"]> {
  const read = (name: string) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name)) : undefined);
  return { ca: read("ca.pem"), cert: read("cert.pem"), key: read("key.pem"), rejectUnauthorized: verify };
}
