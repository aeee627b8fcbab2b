import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished, vi } from "vitest";
import { packagePath } from "../../src/package.js";
import { stubEnv } from "./env.js";
import { scratch, writeFiles } from "./scratch.js";

const PASSWORD = `Basic ${Buffer.from("user:secret").toString("base64")}`;

/** Debian's registry, behind a door that wants a password, or a token got for it. */
export async function guardedRegistry(scheme: "Basic" | "Bearer") {
  await execa("bash", ["-c", 'source "$0"; need docker-registry docker-registry', packagePath("scripts/apt.sh")]);
  const dir = scratch();
  const socketPath = join(dir, "registry.sock");
  const settings = `version: 0.1\nstorage: { filesystem: { rootdirectory: ${dir} } }\nhttp: { net: unix, addr: ${socketPath} }\n`;
  writeFiles(dir, { "registry.yaml": settings });
  const registry = execa("docker-registry", ["serve", "registry.yaml"], { cwd: dir, reject: false });
  await vi.waitFor(() => once(request({ socketPath }).end(), "response"), { timeout: 60_000 });
  const seen: string[] = [];
  const door = createServer((incoming, outgoing) => {
    const { method, url: path = "", headers } = incoming;
    if (path.startsWith("/token") && headers.authorization === PASSWORD) return outgoing.end('{"token": "granted"}');
    if (headers.authorization !== (scheme === "Basic" ? PASSWORD : "Bearer granted")) {
      const challenge = { "www-authenticate": `${scheme} realm="http://${headers.host}/token",service="test"` };
      return outgoing
        .writeHead(401, challenge)
        .end('{"errors": [{"code": "UNAUTHORIZED", "message": "unauthorized"}]}');
    }
    seen.push(`${method} ${path}`);
    const passed = request({ socketPath, method, path, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    return incoming.pipe(passed);
  });
  await once(door.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    door.close().closeAllConnections();
    registry.kill();
  });
  return { prefix: `127.0.0.1:${(door.address() as AddressInfo).port}/trap`, seen };
}

/** Gives Docker the password, through a credential helper. */
export function logIn(): void {
  const dir = writeFiles(scratch(), {
    "config.json": '{"credsStore": "own"}',
    "docker-credential-own": `#!/bin/sh\necho '{"Username": "user", "Secret": "secret"}'`,
  });
  chmodSync(join(dir, "docker-credential-own"), 0o755);
  stubEnv({ DOCKER_CONFIG: dir, PATH: `${dir}:${process.env.PATH}` });
}
