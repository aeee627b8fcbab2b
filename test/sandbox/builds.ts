import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { execa } from "execa";
import { describe, expect, it, onTestFinished } from "vitest";
import type { Image } from "../../src/sandbox/backend.js";
import { baseImage, withFrom } from "../../src/sandbox/base-image.js";
import type { SandboxPool } from "../../src/sandbox/pool.js";
import type { Tree } from "../../src/tree/tree.js";
import { usePool } from "../support/engine.js";
import { stubEnv } from "../support/env.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { treeOf } from "../support/tasks.js";

/** Builds a Dockerfile on the stock image, never from an earlier test run's cache, and removes the image afterwards. */
export async function buildAfresh(pool: SandboxPool, context: Tree): Promise<Image> {
  const { images } = pool.backend;
  const group = randomBytes(6).toString("hex");
  const text = `LABEL test=${group}\nRUN : ${group}\n${context.get("Dockerfile")?.content}`;
  const fresh = withFrom(new Map([...context, ...treeOf({ Dockerfile: text })]));
  onTestFinished(() => images.free?.(group));
  return images.build({ kind: "dependencies", context: fresh, base: await baseImage(images, "python"), group });
}

export async function outputIn({ id }: Image, command: string): Promise<string> {
  return (await execa("docker", ["run", "--rm", "--network", "none", id, "sh", "-c", command])).stdout;
}

/** What every Docker engine with BuildKit must do with a user's Dockerfile. */
export function builds(name: string): void {
  describe(`a build on ${name}`, () => {
    const shared = usePool();
    const build = (files: Record<string, string>) => buildAfresh(shared.pool, treeOf(files));

    it("takes RUN --mount, COPY --chmod and the platform's arguments", async () => {
      const Dockerfile = `COPY --chmod=741 small /small
ARG TARGETOS
RUN --mount=source=large,target=/large --mount=type=cache,target=/cache echo $TARGETOS $(wc -c </large) >/said`;
      const image = await build({ Dockerfile, small: "", large: "x".repeat(5_000_000) });
      expect(await outputIn(image, "stat -c %a /small; cat /said")).toBe("741\nlinux 5000000");
    });

    it("fails with what the failed step printed, and is not tried again for a word in its command", async () => {
      const Dockerfile = "RUN echo earlier-$((1+1))\nRUN --mount=type=tmpfs,target=/x echo timeout-$((6*7)); exit 9";
      await expect(build({ Dockerfile })).rejects.toMatchObject({
        name: "TaskError",
        message: expect.stringMatching(/exit code: 9\ntimeout-42$/),
      });
    });

    it.each([
      ["the classic builder", ""],
      ["BuildKit", "--mount=type=tmpfs,target=/x "],
    ])("goes through Docker's proxies with %s, and the image keeps nothing of them", async (_builder, flag) => {
      const asked: string[] = [];
      const proxy = createServer(({ url }, answer) => answer.end(String(asked.push(`${url}`))));
      await once(proxy.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => proxy.close().closeAllConnections());
      const own = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
      const address = `http://me:proxy-password@${own}`;
      const proxies = { default: { httpProxy: address, httpsProxy: address } };
      stubEnv({ DOCKER_CONFIG: writeFiles(scratch(), { "config.json": JSON.stringify({ proxies }) }) });
      // Only a proxy is sent the whole URL. An engine with a bridge doesn't build in the host's network.
      const fetch = `python3 -c "import urllib.request as r; r.urlopen('http://${own}/package')"`;
      const bridged = (await execa("docker", ["network", "ls", "--quiet", "--filter", "driver=bridge"])).stdout !== "";
      const use = bridged ? 'case "$http_proxy" in http://me:*) ;; *) exit 1 ;; esac' : fetch;
      const image = await build({ Dockerfile: `ARG HTTPS_PROXY\nENV KEPT=$HTTPS_PROXY\nRUN ${flag}${use}` });
      expect(asked).toEqual(bridged ? [] : [`http://${own}/package`]);

      const stored = await Promise.all(
        [["inspect"], ["history", "--no-trunc"]].map((verb) => execa("docker", ["image", ...verb, image.id])),
      );
      expect(stored.map(({ stdout }) => stdout).join()).toMatch(/^(?!.*proxy-password).*KEPT=/s);
    });
  });
}
