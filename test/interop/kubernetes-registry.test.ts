import { randomBytes } from "node:crypto";
import { execa } from "execa";
import { describe, expect, it, onTestFinished } from "vitest";
import { ClusterImages, checkRegistry } from "../../src/sandbox/kubernetes/images.js";
import { stubEnv } from "../support/env.js";
import { guardedRegistry, logIn } from "../support/registry.js";
import { scratch } from "../support/scratch.js";
import { treeOf } from "../support/tasks.js";

describe("images for a cluster", () => {
  it.each(["Basic", "Bearer"] as const)("are pushed once, pulled, and found with no engine (%s)", async (scheme) => {
    const { prefix, seen } = await guardedRegistry(scheme);
    const Dockerfile = 'FROM scratch\nCOPY file /\nLABEL made="here"\nVOLUME /data\nCMD ["run"]\n';
    const recipe = { kind: "agent", context: treeOf({ Dockerfile, file: randomBytes(8).toString("hex") }) };
    const open = async () => {
      const images = await ClusterImages.open(prefix);
      onTestFinished(() => images.close());
      return images;
    };
    stubEnv({ DOCKER_CONFIG: scratch() });
    await expect((await open()).build(recipe)).rejects.toMatchObject({
      name: "TaskError",
      message: expect.stringContaining("could not push"),
    });

    logIn();
    const first = await open();
    const image = await first.build(recipe);
    const byDigest = await first.byDigest(image);
    expect(seen.splice(0).join()).toContain("PUT /v2/trap/agent/manifests/");
    const second = await open();
    expect(await second.byDigest(await second.build(recipe))).toBe(byDigest);
    expect(seen.filter((line) => !/^(GET|HEAD) /.test(line))).toEqual([]);

    // No tag of the registry's is left, so removing the image's own removes the image.
    await execa("docker", ["rmi", image.reference]);
    expect(await second.find(image.id)).toBeUndefined();
    expect((await second.pull(byDigest)).id).toBe(image.id);
    await execa("docker", ["rmi", "--force", image.id]);
    const onTop = await second.build({ kind: "agent", context: treeOf({ Dockerfile: `FROM ${byDigest}\nUSER 1\n` }) });
    expect(onTop.labels).toEqual({ made: "here" });
    await execa("docker", ["rmi", onTop.reference, byDigest]);

    stubEnv({ DOCKER_HOST: `unix://${scratch()}/absent.sock` });
    expect(await (await open()).build(recipe)).toEqual({ ...image, reference: byDigest, createdMs: undefined });
  });

  it("that were pulled are known as they were, however large their settings", async () => {
    const { prefix } = await guardedRegistry("Basic");
    logIn();
    const labels = ["a", "b"].map((name) => `LABEL ${name}="${randomBytes(20_000).toString("hex")} \\$ünï"\n`);
    const context = treeOf({ Dockerfile: `FROM scratch\nCOPY Dockerfile /\n${labels.join("")}` });
    const pushing = await ClusterImages.open(prefix);
    onTestFinished(() => pushing.close());
    const image = await pushing.build({ kind: "agent", context });
    expect(await pushing.pull(image.reference)).toEqual(image);
    await execa("docker", ["rmi", image.reference]);
    stubEnv({ DOCKER_HOST: `unix://${scratch()}/absent.sock` });
    expect(await (await ClusterImages.open(prefix)).pull(image.reference)).toEqual(image);
  });

  it("go only to a registry that is named by its host", () => {
    for (const good of ["localhost/a", "host:5000", "registry.example/a/b-c", "[::1]:5000/a"]) {
      expect(checkRegistry(`${good}/`)).toBe(good);
    }
    for (const bad of [
      "team/trap",
      "https://registry.example",
      "registry.example/Trap",
      "me:secret@registry.example",
    ]) {
      expect(() => checkRegistry(bad)).toThrow(/^--registry: expected(?!.*secret)/);
    }
  });
});
