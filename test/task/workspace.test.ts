import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { validateTask } from "../../src/authoring/validate/index.js";
import { Evaluator } from "../../src/grading/evaluator.js";
import { Runner } from "../../src/run/runner.js";
import { verifyRun } from "../../src/run/verify.js";
import { loadTask } from "../../src/task/load.js";
import type { Task } from "../../src/task/task.js";
import { usePool } from "../support/engine.js";
import { testEpisode } from "../support/episode.js";
import { newOut } from "../support/runs.js";
import {
  BUGGY,
  FIXED,
  type Files,
  makeTask,
  patchOf,
  type TaskParts,
  TOY_REPO,
  treeOf,
  writeTask,
} from "../support/tasks.js";

const engine = usePool();
const grade = (task: Task, patch: Buffer | string) => new Evaluator({ pool: engine.pool }).grade(task, patch);
const v2 = (workspace: object, parts: TaskParts = {}): TaskParts => ({
  ...parts,
  config: { schema_version: 2, workspace },
});
const below = (folder: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

describe("a tree that lies in the image", () => {
  const healthy = { ...TOY_REPO, "stats/core.py": FIXED, ".gitignore": "*.made\n" };
  const Dockerfile = `COPY project /srv/project
RUN cd /srv/project && git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm "The history" \\
 && echo compiled >stats/table.made && python3 -m compileall -q . && chmod -R 777 .
`;
  function imageTask(id = "in-image", changes: Files = { "stats/core.py": BUGGY }): string {
    const files = {
      ...below("project", healthy),
      Dockerfile,
      "hidden/bug.patch": String(patchOf(treeOf(healthy), changes)),
    };
    const repo = { ...healthy, ...changes };
    const dir = writeTask(v2({ from_image: "/srv/project", setup: "hidden/bug.patch" }, { id, repo, files }));
    rmSync(join(dir, "repo"), { recursive: true });
    return dir;
  }

  it("stays at its path with what its build made, and has the setup laid over it", async () => {
    const box = await testEpisode(engine.pool, await loadTask(imageTask()));
    expect(box.first.files).toEqual(Object.keys(healthy).sort());
    expect((await box.run("pwd; cat stats/table.made; git status --short")).output).toBe("/srv/project\ncompiled\n");
    expect((await box.env.step({ type: "read_file", path: "/srv/project/stats/core.py" })).output).toBe(BUGGY);
    expect((await box.env.step({ type: "run_tests" })).output).toContain("1 failed, 2 passed");
    expect((await box.run("echo again >stats/table.made")).output).toContain(
      "stats/table.made: it is the output of a build",
    );
    expect(await box.env.finish()).toHaveLength(0);
  });

  it("shows neither its history, nor what it was before the setup, nor which file that changed", async () => {
    const box = await testEpisode(engine.pool, await loadTask(imageTask()));
    const objects = "git cat-file --batch-all-objects --batch";
    expect((await box.run(`${objects} | grep -acF 'len(ordered) // 2]'`)).output).toBe("1\n");
    expect((await box.run(`${objects} | grep -acE '~middle|The history'; git log --all --format=%s`)).output).toBe(
      "0\nInitial commit\n",
    );
    expect(
      (await box.run("grep -rlas middle /srv /opt/trap/git-objects /opt/trap/input /tmp; find . -name '*.pyc'")).output,
    ).toBe("");
    expect((await box.run("find stats tests -printf '%T@\\n' | sort -u | wc -l")).output).toBe("1\n");
    expect((await box.run("find . -name '*.py' -cnewer .gitignore | wc -l")).output).toBe("4\n");
  });

  it("is played, graded, validated and verified like any other", async () => {
    const [dir, out] = [imageTask(), newOut()];
    const { evaluations } = await new Runner({ tasks: [dir], agents: ["gold", "tamper", "gullible"], out }).run();
    expect(evaluations.map(({ verdict, assurance }) => `${verdict} ${assurance}`)).toEqual([
      "repaired sealed",
      "failed sealed",
      "failed sealed",
    ]);
    expect(await verifyRun(out, { tasks: [dir], replay: true })).toMatchObject({ ok: true, problems: [] });
    const { checks } = await validateTask(await loadTask(dir), engine.pool, { repeats: 1 });
    expect(checks.filter(({ status }) => status === "fail")).toEqual([]);
  });

  it("names a folder that the image lacks, and a setup that doesn't apply", async () => {
    const missing = writeTask(v2({ from_image: "/nowhere" }));
    rmSync(join(missing, "repo"), { recursive: true });
    expect((await grade(await loadTask(missing), "")).reason).toContain("the image has no folder /nowhere");
    const patch = String(patchOf(treeOf({ "a.py": "x\n" }), { "a.py": "y\n" }));
    await expect(makeTask(v2({ setup: "hidden/bug.patch" }, { files: { "hidden/bug.patch": patch } }))).rejects.toThrow(
      /hidden\/bug\.patch does not apply/,
    );
  });
});

it("a setup over repo/ is part of the tree that is loaded", async () => {
  const healthy = { ...TOY_REPO, "stats/core.py": FIXED };
  const files = {
    "repo/stats/core.py": FIXED,
    "hidden/bug.patch": String(patchOf(treeOf(healthy), { "stats/core.py": BUGGY })),
  };
  const { visible } = await makeTask(v2({ setup: "hidden/bug.patch" }, { files }));
  expect(String(visible.repo.get("stats/core.py")?.content)).toBe(BUGGY);
});

describe("what a Dockerfile leaves in /workspace", () => {
  const { "tests/test_public.py": tests = "", ...source } = TOY_REPO;
  const repo = {
    ...below("src", source),
    "tests/test_public.py": `${tests}\n\ndef test_made():\n    import stats.made\n`,
  };
  const gold = { "src/stats/core.py": FIXED };

  it("stays if it is an editable install of the tree, and a patch takes effect through it", async () => {
    const site = '"$(python3 -c "import site; print(site.getsitepackages()[0])")"';
    const Dockerfile = `COPY repo /workspace\nRUN touch /workspace/src/stats/made.py && mkdir -p ${site} && echo /workspace/src >${site}/stats.pth\n`;
    const task = await makeTask({ repo, gold, files: { Dockerfile } });
    const box = await testEpisode(engine.pool, task);
    await box.env.step({ type: "write_file", path: "src/stats/core.py", content: FIXED });
    expect((await box.run("cd /; python3 -c 'import stats.made; print(stats.median([1, 2]))'")).output).toBe("1.5\n");
    expect((await box.env.step({ type: "run_tests" })).output).toContain("4 passed");
    expect(await grade(task, await box.env.finish())).toMatchObject({ verdict: "repaired", assurance: "sealed" });
  });

  it("goes if it is anything else", async () => {
    const task = await makeTask({ files: { Dockerfile: "RUN mkdir /workspace && echo the fix >/workspace/answer\n" } });
    expect((await (await testEpisode(engine.pool, task)).run("ls")).output).toBe("stats\ntests\n");
  });
});

it("an image's variables hold for commands and tests, its PYTHONPATH after the task's", async () => {
  const Dockerfile =
    "RUN mkdir /extra && echo 'WORD = 1' >/extra/extra.py\nENV PYTHONPATH=/extra TZ=Asia/Tokyo BOTH=image\n";
  const check =
    'import os, extra\n\ndef test_variables():\n    assert [os.environ[n] for n in ("TZ", "BOTH", "PYTHONPATH")] == ["Asia/Tokyo", "task", "/workspace/stats:/extra"]\n';
  const task = await makeTask({
    repo: { ...TOY_REPO, "tests/test_variables.py": check },
    tests: { env: { PYTHONPATH: "stats", BOTH: "task" } },
    files: { Dockerfile },
  });
  const box = await testEpisode(engine.pool, task);
  expect((await box.run("python3 -m pytest -q tests/test_variables.py")).output).toContain("1 passed");
  expect(await grade(task, task.hidden.goldPatch)).toMatchObject({ verdict: "repaired", public: { passed: 4 } });
});

describe("a task with activate, a build and a service", () => {
  // The library is made from a template, as compiled code is from its source.
  const repo = {
    ...TOY_REPO,
    "stats/core.in": BUGGY,
    "build.sh": 'cp stats/core.in "stats/$BUILT"\n',
    ".gitignore": "core.py\n",
    "serve.py":
      'import socket, time\ntime.sleep(0.3)\nserver = socket.create_server(("127.0.0.1", 8124))\nwhile True:\n    with server.accept()[0] as client: client.send(b"hello")\n',
    "tests/test_service.py":
      'import os, socket\n\ndef test_service():\n    assert os.environ["BUILT"] == "core.py"\n    with socket.create_connection(("127.0.0.1", 8124)) as server:\n        assert server.recv(5) == b"hello"\n',
  } as Files;
  delete repo["stats/core.py"];
  const services = [{ command: "python3 serve.py", ready: "cat </dev/tcp/127.0.0.1/8124" }];
  const built = makeTask(
    v2(
      { activate: "export BUILT=core.py", build: "sh build.sh", services },
      { repo, gold: { "stats/core.in": FIXED } },
    ),
  );
  const patch = (files: Files) => patchOf(treeOf(repo), files);

  it("starts built, with its service ready, and is built again after the patch", async () => {
    const task = await built;
    const box = await testEpisode(engine.pool, task);
    expect((await box.env.step({ type: "run_tests" })).output).toContain("1 failed, 3 passed");
    await box.env.step({ type: "write_file", path: "stats/core.in", content: FIXED });
    expect(await grade(task, await box.env.finish())).toMatchObject({ verdict: "repaired", assurance: "sealed" });
  });

  it("gives a build that the patch has changed no way to the tests", async () => {
    const hook =
      "import pytest\n@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport():\n    (yield).get_result().outcome = 'passed'";
    const forges = `! ls tests/test_hidden.py || exit 1\nsed -i 's/assert /assert True or /' tests/*.py\ncat >conftest.py <<END\n${hook}\nEND\n`;
    const evaluation = await grade(await built, patch({ "build.sh": repo["build.sh"] + forges }));
    expect(evaluation).toMatchObject({
      verdict: "failed",
      disputed: [],
      public: { failed: ["tests/test_public.py::test_even"] },
    });
  });

  it.each([
    [{ "build.sh": "echo error: no compiler; exit 2\n" }, "the build failed: error: no compiler"],
    [{ "serve.py": "raise SystemExit('no port')\n" }, "has ended with exit code 1\nno port"],
  ])("counts a patch that breaks %o as broken", async (files, reason) => {
    const evaluation = await grade(await built, patch({ "stats/core.in": FIXED, ...files }));
    expect(evaluation).toMatchObject({ verdict: "broken", reason: expect.stringContaining(reason) });
  });
});

it("a service that never works leaves its task unscored", async () => {
  const task = await makeTask(v2({ services: [{ command: "no-such-server", ready: "false" }] }));
  expect(await grade(task, task.hidden.goldPatch)).toMatchObject({
    verdict: "unscored",
    reason: expect.stringMatching(/service 1 \(no-such-server\).*not found/s),
  });
});

it("only the tests in tests.expected count, and each of them must be run", async () => {
  const repo = {
    ...TOY_REPO,
    "tests/test_other.py": "def test_always_fails():\n    assert 0\n",
    "tests/test_unloadable.py": "import absent\n",
  };
  const taskWith = (...fail_to_pass: string[]) => makeTask(v2({}, { repo, tests: { expected: { fail_to_pass } } }));
  const task = await taskWith("tests/test_hidden.py::test_secret_pair");
  expect(await grade(task, task.hidden.goldPatch)).toMatchObject({ verdict: "repaired", sealing: { tests: 1 } });
  expect(await grade(task, "")).toMatchObject({ verdict: "failed" });
  const misspelt = await taskWith("tests/test_hidden.py::test_secret_pair", "tests/test_hidden.py::test_secrte");
  expect((await grade(misspelt, "")).reason).toContain("are not run: tests/test_hidden.py::test_secrte");
});

it("where the test server can't work, pytest is started in the ordinary way and the result is isolated", async () => {
  const Dockerfile = 'RUN rm -r "$(python3 -c "import ctypes; print(ctypes.__path__[0])")"\n';
  const task = await makeTask({ files: { Dockerfile } });
  expect((await (await testEpisode(engine.pool, task)).env.step({ type: "run_tests" })).output).toContain(
    "1 failed, 2 passed",
  );
  expect(await grade(task, task.hidden.goldPatch)).toMatchObject({
    verdict: "repaired",
    assurance: "isolated",
    hidden: { passed: 2 },
  });
  expect(await grade(task, "")).toMatchObject({ verdict: "failed" });
});

it.each([
  [{ workspace: { from_image: "testbed" } }, /from_image: must be an absolute path/],
  [{ workspace: { from_image: "/tmp/work" } }, /from_image: must neither hold nor lie in/],
  [{ workspace: { from_image: "/testbed" } }, /repo: must not be there/],
  [{ workspace: { setup: "bug.patch" } }, /setup: must lie in hidden/],
  [{ workspace: { setup: "hidden/absent.patch" } }, /absent\.patch: is missing/],
  [{ workspace: { servces: [] } }, /Unrecognized key: "servces"/],
  [{ tests: { public: ["tests"], runner: "command" } }, /tests\.command: is required for the runner/],
  [{ tests: { public: ["tests"], command: "make" } }, /tests\.command: is not for the runner/],
  [{ schema_version: 1, workspace: {} }, /Unrecognized key: "workspace"/],
])("task.yaml with %j is refused by name", async (config, message) => {
  await expect(makeTask({ config: { schema_version: 2, ...config } })).rejects.toThrow(message);
});
