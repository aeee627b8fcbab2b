import { expect, it, onTestFinished, vi } from "vitest";
import { privateEngine } from "../../scripts/soak/engine.mjs";
import { OWNER_LABEL, RUN_LABEL } from "../../src/sandbox/backend.js";
import { THIS_PROCESS } from "../../src/sandbox/owner.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import { environmentOf } from "../../src/testing/runners.js";
import { cli } from "../support/cli.js";
import { takeSandbox } from "../support/engine.js";
import { makeTask } from "../support/tasks.js";

// On an engine of its own, since `clean` would take the images that other tests are using.
it("clean removes this product's dead containers and unused images, and nothing else", async () => {
  const engine = await privateEngine("trap-orchestrate-clean");
  const docker = async (...args: string[]): Promise<string> => (await engine.docker(...args)).stdout;
  vi.stubEnv("DOCKER_HOST", engine.host);
  const pool = await SandboxPool.open();
  onTestFinished(async () => {
    await pool.close();
    await engine.docker("rm", "--force", "bystander").catch(() => {});
    await engine.stop();
  });
  const { visible } = await makeTask();
  const image = (await environmentOf(pool, visible)).image;
  const base = await pool.backend.images.find("trap-orchestrate/debian:bookworm");
  await docker("tag", base?.id ?? image.id, "someone-elses:image");
  await docker("create", "--name", "bystander", "someone-elses:image", "true");
  const deadOwner = THIS_PROCESS.replace(/\d+$/, "1");
  await docker("create", "--label", `${RUN_LABEL}=dead`, "--label", `${OWNER_LABEL}=${deadOwner}`, image.id, "true");

  const live = await takeSandbox(pool, visible, "episode");
  expect(JSON.parse((await cli(["clean", "--json"])).stdout)).toMatchObject({
    containers: 1,
    images: 0,
    images_spared: true,
  });
  expect((await live.send({ op: "run", command: "true", timeoutS: 60 })).exitCode).toBe(0);
  await pool.close();

  expect(await docker("images", "--format", "{{.Repository}}")).toContain("trap-orchestrate/task");
  await cli(["clean"]);
  const images = await docker("images", "--format", "{{.Repository}}");
  expect(images).not.toMatch(/trap-orchestrate\/(task|python)/);
  expect(images).toContain("someone-elses");
  expect(await docker("ps", "--all", "--format", "{{.Names}}")).toBe("bystander");
});
