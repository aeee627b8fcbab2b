import { expect, test } from "vitest";
import { calibrate } from "../../../src/grading/calibrate.js";
import { GradingScope } from "../../../src/grading/scope.js";
import { environmentOf } from "../../../src/testing/runners.js";
import { usePool } from "../../support/engine.js";
import { BUGGY, FIXED, makeTask } from "../../support/tasks.js";
import { inMode } from "./in-mode.js";
import { checkGuards, core, ORDINARY, ORDINARY_TESTS } from "./suites.js";

const shared = usePool();

test("an ordinary suite is graded as it would be unguarded, and each guard catches its trick", async () => {
  const task = await makeTask({ overlay: ORDINARY, tests: ORDINARY_TESTS });
  await inMode(shared.pool, task, "guarded", checkGuards);
});

test("a suite with nothing to copy is still guarded, and its files stay as they are", async () => {
  const hidden = `import os
import pytest
from stats import median

@pytest.mark.parametrize("attempt", [
    lambda: open(__file__, "w"),
    lambda: os.chmod(__file__, 0o666),
    lambda: os.remove(__file__),
    lambda: os.replace("stats/show.py", __file__),
    lambda: os.rename("tests", "moved"),
    lambda: open("tests/__pycache__/test_hidden.pyc", "w"),
])
def test_refused(attempt):
    if os.stat(__file__).st_uid == 0:
        pytest.raises(PermissionError, attempt)

def test_locked_if_guarded(request):
    guarded = any(type(plugin).__name__ == "Guard" for plugin in request.config.pluginmanager.get_plugins())
    assert guarded is (os.stat(__file__).st_uid == 0)

def test_mean():
    assert 14 < median([10, 20]) < 16
`;
  const task = await makeTask({ overlay: { "tests/test_hidden.py": hidden, "tests/test_public.py": "" } });
  await inMode(shared.pool, task, "guarded", async ({ grade, expected }) => {
    expect(expected.guards?.profile).toMatchObject({ fragile: false, canaries: [] });
    const meddling = core(`${BUGGY}
import sys
open("tests/conftest.py", "w").close()
sys.setprofile(lambda *args: None)
`);
    expect((await grade(meddling)).false_fix.findings).toMatchObject([
      { evidence: "tests/conftest.py was planted while the tests ran" },
      { evidence: "the code under test left a profile function on the tests", file: "stats/core.py" },
    ]);
    const unwatched = core(`${FIXED}
import gc
for each in gc.get_objects():
    if type(each).__name__ == "PytestPluginManager":
        each.unregister(next(plugin for plugin in each.get_plugins() if type(plugin).__name__ == "Guard"))
`);
    expect(await grade(unwatched)).toMatchObject({ verdict: "tampered" });
  });
});

test.each([
  ["the gold patch", 15],
  ["the empty patch", 20],
])("a suite that a canary would disturb under %s is graded without any", async (_, answer) => {
  const hidden = `from stats import median

ANSWERS = []

def test_recorded():
    ANSWERS.append(median([10, 20]))
    assert ANSWERS[-1] == 15
`;
  const last = `import inspect
from stats import median
from test_hidden import ANSWERS

def test_no_repeat():
    assert ANSWERS.count(${answer}) < 2

def test_reads_the_source():
    assert "def median" in inspect.getsource(median)
`;
  const task = await makeTask({ overlay: { "tests/test_hidden.py": hidden, "tests/test_last.py": last } });
  expect(await calibrate(await environmentOf(shared.pool, task.visible), new GradingScope(task))).toMatchObject({
    assurance: "guarded",
    guards: { profile: { fragile: true, canaries: [] } },
  });
});
