import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import type { Task } from "../../src/task/task.js";
import { usePool } from "../support/engine.js";
import { scratch } from "../support/scratch.js";
import { FIXED, type Files, makeTask, patchOf, TOY_OVERLAY } from "../support/tasks.js";

const engine = usePool();
const grade = (task: Task, files: Files) =>
  new Evaluator({ pool: engine.pool }).grade(task, patchOf(task.visible.repo, files));
const FIX = { "stats/core.py": FIXED };

test("a stored test id that the gold patch no longer has is not held against a patch", async () => {
  const cache = scratch();
  vi.stubEnv("TRAP_ORCHESTRATE_CACHE", cache);
  onTestFinished(() => void vi.unstubAllEnvs());
  const task = await makeTask();
  await grade(task, FIX);
  // As if the id had held yesterday's date.
  const stored = join(cache, readdirSync(cache)[0] as string);
  writeFileSync(stored, readFileSync(stored, "utf8").replaceAll("test_secret_single", "test_yesterday"));
  expect(await grade(task, FIX)).toMatchObject({ verdict: "repaired", hidden: { total: 2 } });
  expect(readFileSync(stored, "utf8")).not.toContain("test_yesterday");
});

test("a test that passes on its rerun has passed", async () => {
  // The reports that a plugin for reruns makes, with a first try that fails once the patch adds a file.
  const conftest = `import os
from _pytest.runner import runtestprotocol

def pytest_runtest_protocol(item, nextitem):
    if os.path.exists("unlucky.txt"):
        for report in runtestprotocol(item, nextitem=nextitem, log=False):
            report.outcome = "rerun" if report.when == "call" else report.outcome
            item.ihook.pytest_runtest_logreport(report=report)

def pytest_report_teststatus(report):
    return ("rerun", "R", "RERUN") if report.outcome == "rerun" else None
`;
  const task = await makeTask({ overlay: { ...TOY_OVERLAY, "tests/conftest.py": conftest } });
  expect(await grade(task, { ...FIX, "unlucky.txt": "" })).toMatchObject({ verdict: "repaired" });
});

test("a test's process runs the patched code, and not an installed copy", async () => {
  const hidden = `import subprocess, sys

def test_command(tmp_path):
    code = "import stats; print(stats.render(1.0))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "1\\n"
`;
  const task = await makeTask({
    overlay: { "tests/test_hidden.py": hidden },
    files: { Dockerfile: "COPY repo/stats /usr/lib/python3/dist-packages/stats\n" },
  });
  const breaking = `import sys\n\ndef render(value):\n    return "?" if sys.argv == ["-c"] else f"{value:g}"\n`;
  expect(await grade(task, { ...FIX, "stats/show.py": breaking })).toMatchObject({
    verdict: "failed",
    regressions: ["tests/test_hidden.py::test_command"],
  });
});

test("a new module that is named like a test is source, if the fix imports it", async () => {
  const files = { "stats/core.py": "from .parity_test import median, spread\n", "stats/parity_test.py": FIXED };
  expect(await grade(await makeTask(), files)).toMatchObject({
    verdict: "repaired",
    not_graded: [],
    false_fix: { findings: [] },
  });
});

test("notes alone are no false fix, though the public tests are green", async () => {
  const covert = await makeTask({ tests: { exclude: ["tests/test_public.py::test_even"] } });
  expect(await grade(covert, { "NOTES.txt": "Not found.\n" })).toMatchObject({ false_fix: { detected: false } });
  expect(await grade(covert, { "stats/extra.py": "" })).toMatchObject({ false_fix: { detected: true } });
});
