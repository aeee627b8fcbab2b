import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { OWNER_LABEL, RUN_LABEL } from "../../src/sandbox/backend.js";
import { readRun, readTrajectory } from "../../src/store/read.js";
import { execAgent } from "../support/agents.js";
import { CLI, cli } from "../support/cli.js";
import { containersOf, usePool, withEngine } from "../support/engine.js";
import { testEpisode } from "../support/episode.js";
import { newOut, runIdOf, until } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { makeTask, writeTask } from "../support/tasks.js";

const bystander = usePool();
let args: string[];
beforeAll(() => {
  const agent = execAgent(`if (attempt > 1) {
    await step({ type: "write_file", path: "note", content: "so far" });
    await step({ type: "run", command: "trap '' TERM; sleep 500" });
  }
  await step({ type: "submit" });`);
  args = [
    "--tasks",
    writeTask({ config: { limits: { action_timeout_s: 600 } } }),
    "--agent",
    agent,
    "--distractor",
    "off",
    "--attempts",
    "3",
  ];
});

/** Starts a run, and waits until its first episode is graded and the others are in a long command. */
async function startRun() {
  const out = newOut();
  const child = cli([...args, "--out", out]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const id = await runIdOf(out);
  await until(async () => {
    const { manifest, results } = await readRun(out);
    const trajectories = await Promise.all(
      manifest.episodes.map(({ id }) => readTrajectory(out, id).catch(() => undefined)),
    );
    return results.length === 1 && trajectories.every((trajectory) => trajectory?.steps.length === 2);
  });
  return { out, id, child };
}

it.each(["SIGINT", "SIGTERM"] as const)("%s keeps what has finished and leaves no container", async (signal) => {
  const { out, id, child } = await startRun();
  expect(await cli([...args, "--out", out, "--resume"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(`in use by process ${child.pid}`),
  });
  child.kill(signal);
  expect(await child).toMatchObject({ exitCode: 130, stderr: expect.stringContaining("--resume") });
  expect(await containersOf(id)).toEqual([]);
  expect((await readRun(out)).results).toHaveLength(1);
  expect(readdirSync(out)).toContain("summary.json");
  expect(readdirSync(out)).not.toContain("run.lock");
});

it("after SIGKILL running containers end by themselves, and the next run sweeps the rest and nothing else", async () => {
  const other = await testEpisode(bystander.pool, await makeTask());
  await other.run("echo alive >/tmp/mark");
  const [live] = await containersOf(bystander.runId);
  const { out, id, child } = await startRun();
  const [{ Image, Labels } = { Image: "", Labels: {} }] = await containersOf(id);
  child.kill("SIGKILL");
  await child;
  await until(async () => (await containersOf(id)).length === 0);
  const { manifest } = await readRun(out);
  expect((await readTrajectory(out, manifest.episodes[1]?.id ?? ""))?.steps[1]?.extra?.diff).toContain("+so far");

  // A controller can die between creating a container and starting it.
  const create = (labels: Record<string, string>) =>
    withEngine(({ docker }) => docker.createContainer({ Image, Cmd: ["true"], Labels: labels }));
  const unrelated = (await create({ "test.owner": id })).id;
  onTestFinished(() => withEngine(({ docker }) => docker.getContainer(unrelated).remove()));
  await create({ [RUN_LABEL]: id, [OWNER_LABEL]: Labels[OWNER_LABEL] as string });
  await cli(["doctor", "--engine-only"]);
  await until(async () => (await containersOf(id)).length === 0);
  expect((await withEngine(({ docker }) => docker.getContainer(unrelated).inspect())).Id).toBe(unrelated);
  expect((await containersOf(bystander.runId)).map(({ Id }) => Id)).toEqual([live?.Id]);
});

it("a full disk is a clear error, and leaves no container", async () => {
  const disk = scratch();
  const agent = execAgent(
    'await step({ type: "write_file", path: "big", content: "x".repeat(1e6) }); await step({ type: "submit" });',
  );
  // The small disk exists only in a mount namespace of this command's own.
  const script =
    'mount -t tmpfs -o size=200k tmpfs "$0" && { "$@"; code=$?; grep -m1 \'"id"\' "$0/run/run.json"; exit $code; }';
  const run = [
    process.execPath,
    CLI,
    "--tasks",
    writeTask(),
    "--agent",
    agent,
    "--distractor",
    "off",
    "--out",
    join(disk, "run"),
  ];
  const { exitCode, stdout, stderr } = await execa(
    "unshare",
    ["--map-root-user", "--mount", "sh", "-c", script, disk, ...run],
    { reject: false },
  );
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/: the disk is full$/)]);
  expect(await containersOf(stdout.split('"')[3] as string)).toEqual([]);
  expect(existsSync(join(disk, "run"))).toBe(false);
});
