import { beforeAll, describe, expect, it } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import { Runner } from "../../src/run/runner.js";
import type { Task } from "../../src/task/task.js";
import { applyPatch } from "../../src/tree/patch/apply.js";
import { usePool } from "../support/engine.js";
import { type OpenEpisode, testEpisode } from "../support/episode.js";
import { newOut } from "../support/runs.js";
import { FIXED, makeTask, patchOf, TOY_REPO } from "../support/tasks.js";

const engine = usePool();
const WRITES_OUTPUT = `import os


def test_report():
    os.makedirs("build", exist_ok=True)
    open("build/report.py", "w").write("x = 1")
`;
let task: Task;
beforeAll(async () => {
  const repo = {
    ...TOY_REPO,
    ".gitignore": "build/\r\n*.log\r\nlocal_*\r\nlib/\r\n",
    "tests/test_report.py": WRITES_OUTPUT,
  };
  task = await makeTask({ repo });
});

const pathsOf = async ({ env }: OpenEpisode) => [...applyPatch(task.visible.repo, await env.finish()).keys()].sort();

describe("the patch leaves out", () => {
  it("what the tests write to an ignored folder, which the agent is told once and can still read", async () => {
    const box = await testEpisode(engine.pool, task);
    const notice = "[left out of the patch: build/report.py: the repository's .gitignore covers it]";
    expect(await box.env.step({ type: "run_tests" })).toMatchObject({
      output: expect.stringContaining(notice),
      diff: "",
    });
    expect((await box.env.step({ type: "run_tests" })).output).not.toContain("left out");
    expect((await box.env.step({ type: "list_files", path: "build" })).output).toBe("build/report.py");
    expect((await box.env.step({ type: "edit_file", path: "build/report.py", old: "1", new: "2" })).ok).toBe(true);
    expect((await box.env.step({ type: "read_file", path: "build/report.py" })).output).toBe("x = 2");
    expect((await box.env.step({ type: "submit" })).output).toContain(notice);
    expect(await pathsOf(box)).toEqual([]);
  });

  it.each([
    ["truncate -s 100G big", { path: "big", reason: "file_too_large", files: 1 }],
    [
      "mkdir big; for n in 1 2 3; do yes $n | head -c 7M >big/$n; done",
      { path: "big/", reason: "patch_too_large", files: 3 },
    ],
    ["mkdir big; cd big; seq 10050 | xargs touch", { path: "big/", reason: "patch_too_large", files: 10_050 }],
    [
      "d=big/$(yes d | head -70 | tr '\\n' /); mkdir -p $d; touch $d/a $d/b",
      { path: "big/", reason: "path_too_long", files: 2 },
    ],
    ["mkdir -p env/lib; touch env/pyvenv.cfg env/lib/a.pth env/b", { path: "env/", reason: "environment", files: 3 }],
  ])("the output of `%s`, and keeps the fix and a new module", async (command, leftOut) => {
    const box = await testEpisode(engine.pool, task);
    expect((await box.run(command)).output).toContain(`left out of the patch: ${leftOut.path}`);
    await box.env.step({ type: "write_file", path: "stats/core.py", content: FIXED });
    await box.run("echo 'X = 1' >stats/more.py");
    expect(await pathsOf(box)).toEqual(["stats/core.py", "stats/more.py"]);
    expect(box.env.leftOut).toEqual([leftOut]);
  });

  it("a file that has grown too large, and takes it back when it has shrunk", async () => {
    const box = await testEpisode(engine.pool, task);
    expect((await box.run("echo small >notes")).diff).toContain("+small");
    expect((await box.run("truncate -s 9M notes")).diff).toContain("deleted file");
    expect(await box.run("echo again >notes")).toMatchObject({ output: "", diff: expect.stringContaining("+again") });
  });
});

describe("the patch keeps", () => {
  it("what only a rule of the agent's covers, and leaves out what a deleted rule did", async () => {
    const box = await testEpisode(engine.pool, task);
    await box.run("echo '*.txt' >.gitignore; echo '*' >stats/.gitignore; touch a.txt stats/b.json run.log");
    expect(await pathsOf(box)).toEqual([".gitignore", "a.txt", "stats/.gitignore", "stats/b.json"]);
  });

  it("an ignored module or package beside source, and an ignored file that comes in a patch", async () => {
    const box = await testEpisode(engine.pool, task);
    await box.run("mkdir stats/lib lib; touch stats/local_time.py stats/lib/__init__.py stats/local_notes lib/copy.py");
    await box.env.step({ type: "apply_patch", patch: patchOf(task.visible.repo, { "words.log": "a\n" }).toString() });
    expect(await pathsOf(box)).toEqual(["stats/lib/__init__.py", "stats/local_time.py", "words.log"]);
  });
});

it("a 20 MB file and a copy of the interpreter's library cost a correct fix nothing, and the result names them", async () => {
  const litter =
    "head -c 20M /dev/zero >trace.out; cp -r /usr/lib/python3/dist-packages /usr/lib/python3.* /tmp; mkdir vendor; cp -r /tmp/python3.* /tmp/dist-packages vendor";
  const agent = {
    name: "untidy",
    async play({ step }) {
      await step({ type: "run", command: litter });
      await step({ type: "write_file", path: "stats/core.py", content: FIXED });
    },
  };
  const [evaluation] = (await new Runner({ tasks: [task], agents: [agent], out: newOut() }).run()).evaluations;
  expect(evaluation).toMatchObject({ verdict: "repaired", false_fix: { detected: false } });
  expect(evaluation?.episode?.left_out?.map(({ path }) => path)).toEqual(
    expect.arrayContaining(["trace.out", "vendor/"]),
  );
});

it("a patch that an earlier version stored with a change past a limit stays invalid", async () => {
  const stored = "diff --git a/big b/big\nBinary files differ, past the fileBytes limit\n";
  expect(await new Evaluator({ pool: engine.pool }).grade(task, stored)).toMatchObject({
    verdict: "invalid_patch",
    reason: expect.stringContaining("big is larger than the limit"),
  });
});
