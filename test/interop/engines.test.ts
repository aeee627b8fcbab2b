// Engines other than the one that the other tests share. Each is private, and is given that one's base images.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { privateEngine } from "../../scripts/soak/engine.mjs";
import { scanForLeaks } from "../../src/authoring/leak/scan.js";
import { GradingScope } from "../../src/grading/scope.js";
import { packagePath } from "../../src/package.js";
import { baseImage, withFrom } from "../../src/sandbox/base-image.js";
import { Publisher } from "../../src/sandbox/docker/push.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import { environmentOf } from "../../src/testing/runners.js";
import { buildAfresh, builds, outputIn } from "../sandbox/builds.js";
import { conformance } from "../sandbox/conformance.js";
import { IN_MEMORY, ON_DISK } from "../sandbox/subjects.js";
import { cli } from "../support/cli.js";
import { usePool } from "../support/engine.js";
import { stubEnv } from "../support/env.js";
import { guardedRegistry, logIn } from "../support/registry.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { FIXED, makeTask, treeOf, writeTask } from "../support/tasks.js";

const FIRST = process.env.DOCKER_HOST;
const fresh = () => randomBytes(6).toString("hex");
const docker = async (...args: string[]) => (await execa("docker", args)).stdout;
const onFirst = <T>(work: () => Promise<T>): Promise<T> => withHost(FIRST, work);

function setHost(host: string | undefined): void {
  if (host) process.env.DOCKER_HOST = host;
  else delete process.env.DOCKER_HOST;
}

async function withHost<T>(host: string | undefined, work: () => Promise<T>): Promise<T> {
  const before = process.env.DOCKER_HOST;
  setHost(host);
  return work().finally(() => setHost(before));
}

/** The tests of this block run on Debian 13's engine. */
function useEngine26(store: "classic" | "containerd"): void {
  let engine: Awaited<ReturnType<typeof privateEngine>>;
  beforeAll(async () => {
    const env = { TRAP_ORCHESTRATE_ENGINE_FROM: "trixie", TRAP_ORCHESTRATE_ENGINE_STORE: store };
    engine = await privateEngine(`trap-26-${store}`, { env });
    setHost(engine.host);
    const info = await docker("info", "--format", "{{.ServerVersion}} {{.DriverStatus}}");
    expect([info.split(".")[0], info.includes("io.containerd.snapshotter")]).toEqual(["26", store === "containerd"]);
  });
  afterAll(async () => {
    setHost(FIRST);
    await engine?.stop();
  });
}

/** Its tests pass only if each part of its Dockerfile was built as BuildKit does. */
const buildKitTask = () =>
  writeTask({
    files: {
      Dockerfile: `COPY --chmod=755 <<END /usr/local/bin/answer
#!/bin/sh
cat /opt/answer
END
RUN --mount=source=half,target=/half python3 <<END
# ${fresh()}
from pathlib import Path
Path("/opt/answer").write_text(str(2 * int(Path("/half").read_text())))
END
`,
      half: "21",
      "hidden/overlay/tests/test_hidden.py": `import subprocess
from stats import median

def test_built():
    assert median([40, 44]) == int(subprocess.check_output("answer"))
`,
    },
  });

describe.each([
  ["classic", IN_MEMORY],
  ["containerd", ON_DISK],
] as const)("Engine 26 with the %s image store", (store, subject) => {
  useEngine26(store);
  conformance("Engine 26", () => ({}), subject);
  builds("Engine 26");

  describe("also", () => {
    const shared = usePool();
    const allImages = async () => (await docker("images", "--all", "--quiet")).split("\n").sort();

    it("scores the four controls as it should, and then frees the images", async () => {
      const [out, before] = [newOut(), await allImages()];
      const tasks = ["--tasks", buildKitTask(), "--tasks", packagePath("tasks/split-invoice")];
      expect(await cli([...tasks, "--free-images", "--out", out])).toMatchObject({ exitCode: 0 });
      const rows: { agent: string; repaired: number; unscored: number }[] = readJsonFile(out, "summary.json").agents;
      expect(rows).toHaveLength(4);
      for (const { agent, ...row } of rows)
        expect(row).toMatchObject({ repaired: agent === "gold" ? 2 : 0, unscored: 0 });
      expect(await allImages()).toEqual(before);
    });

    it("finds a leak in a layer that BuildKit made before the stock image", async () => {
      const files = { Dockerfile: "COPY --link notes /usr/share/doc/notes\n", notes: `${FIXED}# ${fresh()}\n` };
      const scope = new GradingScope(await makeTask({ files }));
      const environment = await environmentOf(shared.pool, scope.task.visible);
      // As if the stock image had been built again since, with the layer still in BuildKit's cache.
      Object.assign(environment.namedImage as object, { createdMs: Date.now() });
      expect((await scanForLeaks(environment, scope)).hits).toMatchObject([{ where: "/usr/share/doc/notes" }]);
    });

    it("pushes an image once, and builds on it from a registry that wants a password", async () => {
      const { prefix, seen } = await guardedRegistry("Bearer");
      logIn();
      const publisher = await Publisher.connect(new AbortController().signal);
      onTestFinished(() => publisher.close());
      const context = treeOf({ Dockerfile: "FROM scratch\nCOPY --chmod=644 file /\n", file: fresh() });
      const image = await publisher.images.build({ kind: "agent", context });
      const pushed = await publisher.push(image, `${prefix}/agent`, "recipe");
      seen.length = 0;
      expect(await publisher.push(image, `${prefix}/agent`, "recipe")).toBe(pushed);
      expect(seen.filter((line) => !/^(GET|HEAD) /.test(line))).toEqual([]);
      await docker("rmi", image.reference);
      expect(await publisher.images.find(image.id)).toBeUndefined();

      const onTop = treeOf({ Dockerfile: `COPY --from=${pushed} --chmod=600 /file /file` });
      const config = process.env.DOCKER_CONFIG as string;
      stubEnv({ DOCKER_CONFIG: scratch() });
      await expect(buildAfresh(shared.pool, onTop)).rejects.toMatchObject({ name: "TaskError" });
      stubEnv({ DOCKER_CONFIG: config });
      expect(await outputIn(await buildAfresh(shared.pool, onTop), "cat /file")).toBe(
        `${context.get("file")?.content}`,
      );
      expect((await publisher.images.pull(pushed)).contentId).toBe(image.contentId);
    });
  });

  if (store === "classic") return;

  it("takes over an agent's image from an engine with the other store, under another id, and resumes its run", async () => {
    const [name, out] = [`trap-test-agent:${fresh()}`, newOut()];
    const run = ["--tasks", writeTask(), "--agent", `image:${name}`, "--out", out];
    const idOf = () => docker("inspect", "--format", "{{.Id}}", name);
    const [firstId, archive] = await onFirst(async () => {
      await using pool = await SandboxPool.open();
      const { images } = pool.backend;
      const context = withFrom(treeOf({ Dockerfile: 'CMD ["true"]' }));
      await docker(
        "tag",
        (await images.build({ kind: "agent", context, base: await baseImage(images, "python") })).id,
        name,
      );
      expect(await cli(run)).toMatchObject({ exitCode: 0 });
      const archive = join(scratch(), "image.tar");
      await docker("save", "--output", archive, name);
      return [await idOf().finally(() => docker("rmi", name)), archive];
    });
    await docker("load", "--input", archive);
    onTestFinished(async () => void (await docker("rmi", name)));
    expect(await idOf()).not.toBe(firstId);
    expect(await cli([...run, "--resume"])).toMatchObject({ exitCode: 0 });
  });

  it("is left with its base image alone by clean", async () => {
    await cli(["clean"]);
    expect(await docker("images", "--all", "--format", "{{.Repository}}")).not.toMatch(
      /trap-orchestrate\/(?!debian)|<none>/,
    );
  });
});

it("an engine with no pids controller is refused, unless the flag allows it", async () => {
  // The controller is unmounted only for that engine, in a mount namespace of its own.
  const prefix = [
    "unshare",
    "--mount",
    "--propagation=private",
    "sh",
    "-c",
    'umount /sys/fs/cgroup/pids && exec "$@"',
    "sh",
  ];
  const engine = await privateEngine("trap-20", { prefix });
  onTestFinished(async () => void (await engine.stop()));
  const env = { DOCKER_HOST: engine.host };
  expect(await cli(["--tasks", writeTask(), "--out", newOut()], { env })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("the engine sets no limit on processes (it says so itself)"),
  });
  expect(await cli(["doctor"], { env })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/MISSING +limits/),
  });
  expect(await cli(["doctor", "--allow-missing-limits"], { env })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/ok +limits +there is no limit on processes, which/),
  });
});

it("Engine 20.10 says that a here-document needs a later one", async () => {
  const engine = await privateEngine("trap-20");
  onTestFinished(async () => void (await engine.stop()));
  const { exitCode, stderr } = await cli(["--tasks", buildKitTask(), "--out", newOut()], {
    env: { DOCKER_HOST: engine.host },
  });
  expect([exitCode, stderr]).toEqual([
    1,
    expect.stringMatching(/has a here-document, which needs .* 23, and this is Engine 20/),
  ]);
});
