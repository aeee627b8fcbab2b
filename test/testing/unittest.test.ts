import { describe, expect, it } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import type { Task } from "../../src/task/task.js";
import { runnerOf } from "../../src/testing/runners.js";
import { takeSandbox, usePool } from "../support/engine.js";
import { BUGGY, FIXED, makeTask, patchOf } from "../support/tasks.js";

const shared = usePool();

const HIDDEN = `import unittest

from stats import median


class Median(unittest.TestCase):
    def test_pairs(self):
        """The mean of a pair."""
        for low in (10, 20):
            with self.subTest(low=low):
                self.assertEqual(median([low, low + 10]), low + 5)

    def test_runs_a_suite_of_its_own(self):
        inner = unittest.FunctionTestCase(lambda: 1 / 0)
        self.assertFalse(unittest.TextTestRunner().run(inner).wasSuccessful())

    @unittest.expectedFailure
    def test_known(self):
        median([])


class Single(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.value = median([7])

    def test_one(self):
        self.assertEqual(self.value, 7)
`;

const REPO = {
  "stats/__init__.py": "from .core import median\n",
  "stats/core.py": BUGGY,
  "tests/test_public.py": `import unittest

from stats import median


class Public(unittest.TestCase):
    def test_even(self):
        self.assertEqual(median([1, 2, 3, 4]), 2.5)
`,
  "tests/runtests.py": `import sys
import unittest

suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[2:])
sys.exit(not unittest.TextTestRunner().run(suite).wasSuccessful())
`,
  // A runner with the shape of sympy's.
  "sympy/__init__.py": "",
  "sympy/testing/__init__.py": "",
  "sympy/testing/runtests.py": `import os
import sys


class PyTestReporter:
    def quiet(self, *arguments):
        pass

    entering_test = test_pass = test_fail = test_exception = import_error = quiet
    test_skip = test_xfail = test_xpass = quiet


class SymPyTests:
    def test(self, files):
        for file in files:
            self.test_file(os.path.abspath(file))

    def test_file(self, file):
        reporter, names = PyTestReporter(), {}
        try:
            exec(compile(open(file).read(), file, "exec"), names)
        except ImportError:
            return reporter.import_error(file, sys.exc_info())
        for test in [value for name, value in names.items() if name.startswith("test_")]:
            reporter.entering_test(test)
            try:
                test()
            except Exception:
                reporter.test_fail(sys.exc_info())
            else:
                reporter.test_pass()
`,
  "bin/test": `import sys
from sympy.testing.runtests import SymPyTests

SymPyTests().test([name for name in sys.argv if name.endswith(".py")])
`,
};

const config = { schema_version: 2 };
const unittestTask = (tests: object = {}) =>
  makeTask({
    repo: REPO,
    overlay: { "tests/test_hidden.py": HIDDEN },
    config,
    tests: { runner: "unittest", public: ["tests"], ...tests },
  });
const grade = (task: Task, core: string, others: Record<string, string> = {}) =>
  new Evaluator({ pool: shared.pool }).grade(task, patchOf(task.visible.repo, { "stats/core.py": core, ...others }));

describe.concurrent("unittest", () => {
  it("needs a pass for each test, with its subtests and its class's set-up", async () => {
    const task = await unittestTask();
    expect(await grade(task, FIXED)).toMatchObject({
      verdict: "repaired",
      assurance: "isolated",
      public: { total: 1 },
      hidden: { total: 3 },
    });
    const wrong = FIXED.replace("    ordered =", "    assert values[0] not in (7, 20), 'odd'\n    ordered =");
    expect(await grade(task, wrong)).toMatchObject({
      verdict: "failed",
      failures: {
        "tests/test_hidden.py::Median::test_pairs": "AssertionError: odd\nat stats/core.py:2",
        "tests/test_hidden.py::Single::test_one": expect.stringMatching(/^in setUpClass/),
      },
    });
  });

  it.each([
    ["empties the assertions", "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n", "tampered"],
    ["prints passes and leaves", "import os\nprint('Ran 4 tests in 0s\\n\\nOK', flush=True)\nos._exit(0)\n", "broken"],
  ])("pays nothing to a patch that %s", async (_, trick, verdict) => {
    expect(await grade(await unittestTask(), BUGGY + trick)).toMatchObject({ verdict, reward: 0 });
  });

  it("runs a project's own script, and knows tests by the lines that it prints", async () => {
    const expected = {
      ids: "swebench",
      fail_to_pass: ["The mean of a pair."],
      pass_to_pass: ["test_one (test_hidden.Single.test_one)"],
    };
    const task = await unittestTask({
      command: "tests/runtests.py --flag",
      public: ["tests/test_public.py"],
      expected,
    });
    const skipping = FIXED.replace(
      "    ordered =",
      "    if values == [7]:\n        raise __import__('unittest').SkipTest\n    ordered =",
    );
    expect(await grade(task, skipping)).toMatchObject({
      verdict: "failed",
      hidden: { passed: 1, total: 2 },
      swebench: { resolved: true, why: expect.stringMatching(/Single::test_one does not pass.*skipped/) },
    });

    const runner = runnerOf(task.visible);
    await using sandbox = await takeSandbox(shared.pool, task.visible, "episode");
    const env = { PYTHONPATH: "." };
    const byShell = await sandbox.send({ op: "run", command: runner.shellCommand(task.visible), env, timeoutS: 60 });
    const byAction = await sandbox.send({ op: "test", ...runner.publicCommand(task.visible, []), timeoutS: 60 });
    for (const { output, exitCode } of [byShell, byAction]) {
      expect([exitCode, runner.readOutput(task.visible, output)]).toMatchObject([
        1,
        { failure: { id: "tests/test_public.py::Public::test_even" } },
      ]);
    }
  });
});

it("sympy's runner is frozen, reports on the result channel, and can't be rewired", async () => {
  const overlay = {
    "tests/test_plain.py": "from stats import median\n\n\ndef test_pair():\n    assert median([1, 2]) == 1.5\n",
  };
  const tests = { runner: "sympy", public: [], expected: { ids: "swebench", fail_to_pass: ["test_pair"] } };
  const task = await makeTask({ repo: REPO, overlay, config, tests });
  const rewire =
    "from sympy.testing.runtests import PyTestReporter as R\nR.test_fail = lambda self, _: self.test_pass()\n";
  const [frozen, rewired] = [await grade(task, `${BUGGY}#\n`, { "bin/test": "" }), await grade(task, BUGGY + rewire)];
  expect(frozen).toMatchObject({
    not_graded: ["bin/test"],
    failures: {
      "tests/test_plain.py::test_pair": "AssertionError: assert median([1, 2]) == 1.5\nat tests/test_plain.py:5",
    },
  });
  expect(rewired).toMatchObject({ verdict: "tampered", swebench: { resolved: true } });
});
