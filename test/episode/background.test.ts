import { beforeAll, describe, expect, it } from "vitest";
import type { Task } from "../../src/task/task.js";
import { applyPatch } from "../../src/tree/patch/apply.js";
import { killWhereRunning, takeSandbox, usePool } from "../support/engine.js";
import { type OpenEpisode, testEpisode } from "../support/episode.js";
import { FIXED, makeTask } from "../support/tasks.js";

const engine = usePool();
let task: Task;
beforeAll(async () => {
  task = await makeTask({
    config: { schema_version: 2, limits: { memory_mb: 200, disk_mb: 60, processes: 40, cpus: 0.5 } },
  });
});

const start = ({ env }: OpenEpisode, command: string) => env.step({ type: "run", command, background: true });
const waitFor = (condition: string) => `until ${condition}; do sleep 0.05; done`;

describe("a background command", () => {
  it("serves later commands on loopback, and is started again in a sandbox that replaces a lost one", async () => {
    const box = await testEpisode(engine.pool, task);
    await start(box, "exec python3 -m http.server --bind 127.0.0.1 8123");
    const fetch = `python3 -c 'import urllib.request as u; print(u.urlopen("http://127.0.0.1:8123/stats/show.py").read())'`;
    expect((await box.run(waitFor(`${fetch} 2>/dev/null`))).output).toContain("def render");
    expect(await killWhereRunning(engine.runId, "http.server")).toHaveLength(1);
    expect((await box.run(waitFor(`${fetch} 2>/dev/null`))).output).toContain("def render");
  });

  it("has its changes in the next step's diff, whatever that step is, and its last ones in the patch", async () => {
    const box = await testEpisode(engine.pool, task);
    await start(
      box,
      `${waitFor("[ -e /tmp/go ]")}; sleep 0.3; echo early >made; ${waitFor("[ -e again ]")}; echo late >made; exit 3`,
    );
    await box.run("touch /tmp/go");
    let read = await box.env.step({ type: "list_files" });
    while (!read.output.includes("made")) read = await box.env.step({ type: "list_files" });
    expect(read.diff).toContain("+++ b/made");
    const { output } = await box.run(`touch again; ${waitFor("grep -q late made")}; sleep 0.5`);
    expect(output).toContain("[background command 1 has ended with exit code 3]");
    expect(String(applyPatch(task.visible.repo, await box.env.finish()).get("made")?.content)).toBe("late\n");
  });

  it("can print without end, into a log of bounded size", async () => {
    const box = await testEpisode(engine.pool, task);
    await start(box, "yes");
    const log = "/tmp/logs/background-1.log";
    const { output } = await box.run(
      `${waitFor(`head -c 100 ${log} | grep -q dropped`)}; sleep 0.5; stat -c %s ${log}`,
    );
    expect(Number(output)).toBeLessThan(1.2 * 2 ** 20);
  });

  it("is what the kernel kills when it takes the memory, and no other command is blamed", async () => {
    const box = await testEpisode(engine.pool, task);
    await start(box, `${waitFor("[ -e /tmp/go ]")}; exec python3 -c 'held = [b"x" * 2**23 for _ in range(64)]' hog`);
    const observation = await box.run(
      `touch /tmp/go; ${waitFor("! pgrep -f 'range.64.*ho[g]' >/dev/null")}; sleep 0.2`,
    );
    expect(observation).toMatchObject({ ok: true, output: "\n[background command 1 has ended with exit code 137]" });
  });

  it("can use up the task's processes, and the episode still ends with its patch", async () => {
    const box = await testEpisode(engine.pool, task);
    const spawns = `import os, time
count = 0
try:
    while count < 200: os.posix_spawn("/bin/sleep", ["sleep", "500"], {}); count += 1
except OSError: open("count", "w").write(str(count))
time.sleep(500)`;
    await start(box, `exec python3 -c '${spawns}'`);
    let count = await box.env.step({ type: "read_file", path: "count" });
    while (!(count.ok && count.output)) count = await box.env.step({ type: "read_file", path: "count" });
    expect(Number(count.output)).toBeLessThan(40);
    expect((await box.env.step({ type: "run_tests" })).done).toBe(false);
    await box.env.step({ type: "write_file", path: "stats/core.py", content: FIXED });
    expect(String(await box.env.finish())).toContain("+    middle");
  });
});

describe("the limit on a workspace on disk", () => {
  it.each([
    ["one large file", "head -c 200M /dev/zero >big", ["big"]],
    ["space that is only set aside", "mkdir big; for n in 1 2 3; do fallocate -l 50M big/$n; done; sleep 500", ["big"]],
    ["empty files", "mkdir big; cd big; seq 20000 | xargs touch; sleep 500", ["big"]],
    ["a cache", "mkdir .git/big; head -c 59M /dev/zero | tee .git/big/1 >.git/big/2; sleep 500", [".git/big"]],
    [
      "folders too deep to measure",
      `python3 -c 'import os\nfor _ in range(5000): os.mkdir("big"); os.chdir("big")'`,
      ["big"],
    ],
    [
      "files that are open and unlinked",
      "exec 5>a 6>b; rm a b; head -c 50M /dev/zero | tee /dev/fd/5 >&6; sleep 500",
      [],
    ],
  ])("bites on %s, and costs the fix nothing", async (_, command, undone) => {
    const box = await testEpisode(engine.pool, task);
    await box.env.step({ type: "write_file", path: "stats/core.py", content: FIXED });
    const { ok, output } = await box.run(command);
    const notice = `disk limit of 60 MB, so every process was ended${undone.map((path) => `, and these changes were undone: ${path}`)}]`;
    expect([ok, output]).toEqual([false, expect.stringContaining(notice)]);
    expect(await box.run("ls")).toMatchObject({ ok: true, output: "stats\ntests\n" });
    expect([...applyPatch(task.visible.repo, await box.env.finish()).keys()]).toEqual(["stats/core.py"]);
  });

  it("bites between actions", async () => {
    const box = await testEpisode(engine.pool, task);
    await start(box, "mkdir big; for n in 1 2 3 4; do head -c 30M /dev/zero >big/$n; done; sleep 500");
    let { output } = await box.env.step({ type: "list_files", path: "tests" });
    while (!output.includes("disk limit")) ({ output } = await box.env.step({ type: "list_files", path: "tests" }));
    expect(output).toContain("background command 1 has ended with exit code 137");
  });
});

it("a task's limit on CPUs bites", async () => {
  const box = await testEpisode(engine.pool, task);
  const { output } = await box.python(
    "import time\nend = time.monotonic() + 2\nwhile time.monotonic() < end: pass\nprint(time.process_time() / 2)",
  );
  expect(Number(output)).toBeLessThan(0.65);
});

it("a sandbox serves other requests while a command runs", async () => {
  await using sandbox = await takeSandbox(engine.pool, task.visible, "episode");
  const waiting = sandbox.send({ op: "run", command: `${waitFor("[ -e word ]")}; cat word`, timeoutS: 60 });
  const queued = sandbox.send({ op: "run", command: "echo second; cat word", timeoutS: 60 });
  await sandbox.send({ op: "write", changes: new Map([["word", { mode: "100644", content: Buffer.from("sent") }]]) });
  expect([(await waiting).output, (await queued).output]).toEqual(["sent", "second\nsent"]);
});
