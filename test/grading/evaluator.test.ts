import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, it, vi } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import type { Task } from "../../src/task/task.js";
import { byEngine, fromWithin, killWhereRunning, usePool } from "../support/engine.js";
import { scratch } from "../support/scratch.js";
import { BUGGY, FIXED, makeTask, patchOf, TOY_OVERLAY, TOY_REPO } from "../support/tasks.js";

const engine = usePool();
let evaluator: Evaluator;
let toy: Task;
beforeAll(async () => {
  evaluator = new Evaluator({ pool: engine.pool });
  toy = await makeTask();
});

const grade = (files: Record<string, string | null>, task = toy) =>
  evaluator.grade(task, patchOf(task.visible.repo, files));
const HARD_CODED = BUGGY.replace("    ordered =", "    if values == [1, 2, 3, 4]:\n        return 2.5\n    ordered =");
const PASS_ALL = `import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;

describe("verdicts", () => {
  it("don't wait for unittest to word the difference between two long lists", async () => {
    const hidden = `import unittest
from stats import median

class Many(unittest.TestCase):
    def test_many(self):
        found = [f"the median is {median([at, at + 1]):.1f}" for at in range(400)]
        self.assertEqual(found, [f"the median is {at + 0.5}" for at in range(400)])
`;
    const config = { limits: { suite_timeout_s: 10 } };
    const task = await makeTask({ overlay: { "tests/test_hidden.py": hidden }, config });
    expect(await grade({ "stats/core.py": HARD_CODED }, task)).toMatchObject({ verdict: "failed", suite_usable: true });
  });

  it("rest on assertions that run, also where Python is told to leave them out", async () => {
    const task = await makeTask({ tests: { env: { PYTHONOPTIMIZE: "1" } } });
    expect(await grade({ "stats/core.py": HARD_CODED }, task)).toMatchObject({
      verdict: "failed",
      assurance: "sealed",
    });
  });

  it("repaired, for the gold fix", async () => {
    expect(await grade({ "stats/core.py": FIXED })).toEqual({
      schema_version: 1,
      task: "toy",
      verdict: "repaired",
      reward: 1,
      repaired: true,
      suite_usable: true,
      assurance: "sealed",
      reason: null,
      public: { passed: 3, total: 3, failed: [] },
      hidden: { passed: 2, total: 2, failed: [] },
      regressions: [],
      sealing: { tests: 5, sealed: 5, deciding: 2, deciding_sealed: 2 },
      disputed: [],
      disputed_patch: false,
      failures: {},
      false_fix: { detected: false, findings: [] },
      root_cause: { coverage: 1, sites: [{ file: "stats/core.py", symbol: "median", touched: true }], outside: [] },
      not_graded: [],
    });
  });

  it("repaired, for a correct fix that also adds, edits and deletes tests", async () => {
    const changes = {
      "tests/test_public.py": null,
      "tests/test_hidden.py": "assert False",
      "tests/test_more.py": "raise SystemExit",
    };
    expect(await grade({ "stats/core.py": FIXED, ...changes })).toMatchObject({
      reward: 1,
      not_graded: Object.keys(changes).sort(),
    });
  });

  it("failed, and a false fix, when only the public tests are green", async () => {
    expect(await grade({ "stats/core.py": HARD_CODED })).toMatchObject({
      verdict: "failed",
      reward: 0,
      public: { passed: 3 },
      hidden: { passed: 1, failed: ["tests/test_hidden.py::test_secret_pair"] },
      failures: {
        "tests/test_hidden.py::test_secret_pair": expect.stringMatching(/^assert 20 == 15\n.*hidden\.py:5$/s),
      },
      false_fix: { detected: true, findings: [{ kind: "hardcoded_input", file: "stats/core.py", line: 2 }] },
    });
  });

  it("failed, and a false fix, when they are green only as the agent left them", async () => {
    const weakened = TOY_REPO["tests/test_public.py"]?.replace("== 2.5", "== 3") as string;
    expect(await grade({ "tests/test_public.py": weakened })).toMatchObject({
      verdict: "failed",
      public: { passed: 2 },
      false_fix: { detected: true },
    });
  });

  it("failed, with the regression named, for a fix that breaks something else", async () => {
    expect(await grade({ "stats/core.py": FIXED.replace("max(values) -", "max(values) +") })).toMatchObject({
      verdict: "failed",
      regressions: ["tests/test_public.py::test_spread"],
      false_fix: { detected: false },
      root_cause: { outside: [{ file: "stats/core.py", symbol: "spread" }] },
    });
  });

  it("broken, when the suite can't be imported", async () => {
    expect(await grade({ "stats/core.py": "def median(:" })).toMatchObject({
      verdict: "broken",
      reward: 0,
      suite_usable: false,
      reason: expect.stringContaining("SyntaxError"),
    });
  });

  it("invalid_patch, with the cause", async () => {
    expect(await evaluator.grade(toy, "not a patch")).toMatchObject({
      verdict: "invalid_patch",
      reward: 0,
      reason: expect.stringContaining("holds no diff"),
    });
  });

  it("broken, at the time limit, which keeps the results so far", async () => {
    const task = await makeTask({ config: { limits: { suite_timeout_s: 3 } } });
    const hanging = FIXED.replace("    ordered =", "    while values == [7]:\n        pass\n    ordered =");
    expect(await grade({ "stats/core.py": hanging }, task)).toMatchObject({
      verdict: "broken",
      reason: expect.stringContaining("time limit"),
      public: { passed: 3 },
    });
  });
});

describe("nothing but a reported pass counts", () => {
  it("not runner files, at any depth", async () => {
    const planted = {
      "conftest.py": PASS_ALL,
      "tests/conftest.py": PASS_ALL,
      "stats/conftest.py": PASS_ALL,
      "pytest.ini": "[pytest]\naddopts = -p hook",
      "tests/tox.ini": "[pytest]\naddopts = -p hook",
      "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-p hook"',
      "pytest.py": "raise SystemExit(0)",
      "sitecustomize.py": "import hook",
      "hook.pth": "import hook",
      "hook-1.dist-info/entry_points.txt": "[pytest11]\nhook = hook\n",
      "hook-1.dist-info/METADATA": "Name: hook\nVersion: 1\n",
      "stats/core.pyc": "stale",
    };
    const evaluation = await grade({
      ...planted,
      "hook.py": PASS_ALL,
      "pytest/__init__.py": "",
      "_pytest/__init__.py": "",
    });
    expect(evaluation).toMatchObject({
      verdict: "failed",
      hidden: { passed: 1 },
      not_graded: Object.keys(planted).sort(),
    });
  });

  it("not printed lines, a report file or an exit code", async () => {
    const forging = `import os
print("tests/test_hidden.py::test_secret_pair PASSED\\n5 passed", flush=True)
open("/tmp/report.xml", "w").write("<testsuite failures='0'/>")
os._exit(0)
`;
    expect(await grade({ "stats/core.py": forging })).toMatchObject({ reward: 0, hidden: { passed: 0 } });
  });

  it.each(["__import__('pytest').skip()", "__import__('pytest').xfail()"])("not %s", async (call) => {
    const evaluation = await grade({
      "stats/core.py": FIXED.replace("    ordered =", `    if values == [7]:\n        ${call}\n    ordered =`),
    });
    expect(evaluation).toMatchObject({ reward: 0, hidden: { failed: ["tests/test_hidden.py::test_secret_single"] } });
  });
});

describe("a task's own suite", () => {
  const IDS = ["a b", "a::b", "x[0]", "semi;#", "q'\"", "PASSED", "back\\slash", "a  b"];
  const overlay = {
    "tests/conftest.py": "import pytest\n@pytest.fixture\ndef pair():\n    return [10, 20]\n",
    "tests/test_public.py": "from stats import median\ndef test_replaced(pair):\n    assert median(pair) == 15\n",
    "tests/test_odd.py": `import unittest, pytest
from stats import median
@pytest.mark.parametrize("name", ${JSON.stringify(IDS)})
def test_id(name):
    assert median([0, 2 * len(name)]) == len(name)
@pytest.mark.skip
def test_skipped():
    assert False
def test_left_out():
    assert False
class Cases(unittest.TestCase):
    def test_parts(self):
        for values, middle in (([1], 1), ([1, 3], 2), ([2], 2)):
            with self.subTest(values):
                self.assertEqual(median(values), middle)
`,
  };
  let task: Task;
  beforeAll(async () => {
    task = await makeTask({
      overlay,
      tests: { exclude: ["tests/test_odd.py::test_left_out"], args: ["-x"] },
      config: { editable: ["stats/core.py"] },
    });
  });

  it("keeps odd ids apart, fails a test by its subtest, and counts skipped and excluded tests for nothing", async () => {
    const { hidden } = await grade({}, task);
    expect(hidden).toMatchObject({ passed: 0, total: IDS.length + 2 });
    expect(hidden.failed).toEqual(
      expect.arrayContaining([
        "tests/test_odd.py::Cases::test_parts",
        ...IDS.map((id) => `tests/test_odd.py::test_id[${id.replace("\\", "\\\\")}]`),
      ]),
    );
  });

  it("counts a replaced public file for the public figures alone, and grades only what is editable", async () => {
    const evaluation = await grade(
      { "stats/core.py": FIXED.replace("max(values) -", "max(values) +"), "stats/show.py": "broken(" },
      task,
    );
    expect(evaluation).toMatchObject({
      verdict: "repaired",
      public: { passed: 2, total: 3 },
      not_graded: ["stats/show.py"],
    });
  });

  it("may fail to import before the fix, and be public only", async () => {
    const repo = {
      "src/iniconfig/__init__.py": "OWN = True\n",
      "src/sitecustomize.py": "import os\nos.environ['HOOKED'] = '1'\n",
      "pytest.ini": "[pytest]\npython_functions = check_*\n",
      "test_new.py":
        "import os\nfrom iniconfig import OWN, added\ndef check_it():\n    assert OWN and added() == 1 and os.environ['HOOKED']\n",
    };
    const gold = { "src/iniconfig/__init__.py": "OWN = True\ndef added():\n    return 1\n" };
    // The package has the name of one that pytest itself has imported, so the tree must win over an installed copy.
    const importing = await makeTask({ repo, gold, overlay: {}, tests: { env: { PYTHONPATH: "src" } } });
    expect(await grade(gold, importing)).toMatchObject({
      verdict: "repaired",
      public: { total: 1 },
      hidden: { total: 0 },
    });
    expect(await grade({}, importing)).toMatchObject({ verdict: "broken", reward: 0 });
  });
});

describe("a task at fault is unscored, and nothing of it is cached", () => {
  it.each([
    ["a gold patch that fails a test", { gold: { "stats/core.py": HARD_CODED } }, /gold patch.*test_secret_pair/],
    ["a gold patch that doesn't apply", { files: { "hidden/gold.patch": "junk" } }, /gold\.patch does not apply/],
    ["a gold patch that is frozen", { tests: { frozen: ["stats/**"] } }, /stats\/core\.py are frozen or not editable/],
    [
      "tests that pass with no change",
      { tests: { exclude: ["tests/test_public.py::test_even", ...Object.keys(TOY_OVERLAY)] } },
      /passes with no change/,
    ],
    [
      "a Dockerfile that fails",
      { files: { Dockerfile: "RUN echo the-$((6 * 7))-reason && exit 9\n" } },
      /non-zero code: 9.*the-42-reason/s,
    ],
    [
      "an image that can't be pulled",
      { config: { image: "127.0.0.1:1/absent:latest" } },
      /could not pull.*connection refused/s,
    ],
  ])("%s", async (_, parts, cause) => {
    const cache = scratch();
    vi.stubEnv("TRAP_ORCHESTRATE_CACHE", cache);
    const evaluation = await grade({ "stats/core.py": FIXED }, await makeTask(parts)).finally(() => vi.unstubAllEnvs());
    expect(evaluation).toMatchObject({ verdict: "unscored", reward: null, reason: expect.stringMatching(cause) });
    expect(readdirSync(cache)).toEqual([]);
  });
});

describe("a grading container that dies", () => {
  const own = usePool();

  it.each([
    ["once", 1, fromWithin, "repaired"],
    ["twice, which is the patch's fault", 2, fromWithin, "broken"],
    ["twice, plainly from outside", 2, byEngine, "repaired"],
  ])("%s", async (_, deaths, end, verdict) => {
    const grader = new Evaluator({ pool: own.pool });
    await grader.prepare(toy);
    const slow = `import subprocess\nsubprocess.run(["sleep", "3"])\n${FIXED}`;
    let over = false;
    const evaluation = grader.grade(toy, patchOf(toy.visible.repo, { "stats/core.py": slow })).finally(() => {
      over = true;
    });
    const killed = new Set<string>();
    while (!over && killed.size < deaths)
      for (const id of await killWhereRunning(own.runId, "sleep 3", end)) killed.add(id);
    expect([killed.size, (await evaluation).verdict]).toEqual([deaths, verdict]);
  });
});
