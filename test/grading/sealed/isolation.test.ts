import { expect, test } from "vitest";
import { calibrate } from "../../../src/grading/calibrate.js";
import { Rules } from "../../../src/grading/rules.js";
import { usePool } from "../../support/engine.js";
import { FIX, kitTask, named, outcomes, source, withRuns } from "./kit.js";

const shared = usePool();
const suite = (text: string) => kitTask("own", { "kit/tests/test_own.py": text });

test("no route leads from the patched code to the tests, though each does in an ordinary run", async () => {
  await withRuns(shared.pool, await kitTask("isolation"), async (run) => {
    const probing = { "kit/probe.py": source("patched/probe.py") };
    const sealed = await run(probing);
    expect(named(sealed, "failed"), sealed.output).toEqual([]);
    expect(named(sealed, "passed")).toHaveLength(28);
    // In an ordinary run the parent process is the sandbox's own.
    expect(named(await run(probing, "plain"), "passed")).toEqual(["test_route[signal]", "test_route[memory]"]);
  });
});

test("a patch changes nothing on the tests' side", async () => {
  const task = await suite(`import pytest
from kit import *
from kit.tests import helpers

try:
    from optional_speedups import abs
except ImportError:
    pass

def test_first():
    assert abs(median([1, 3]) - 2) < 0.1

def test_second():
    assert helpers.same(median([1, 3]), 2)

def test_third():
    with pytest.raises(Exception):
        median([])
`);
  const wrong = "def median(values):\n    return values[0]\n";
  await withRuns(shared.pool, task, async (run) => {
    const injected = await run({
      "kit/__init__.py": `${wrong}abs = lambda _: 0\npytest_plugins = ["optional_speedups"]\n__all__ = ["median", "abs"]\n`,
      "optional_speedups.py": "abs = lambda _: 0\n",
    });
    expect(named(injected, "failed"), injected.output).toEqual(["test_first", "test_second"]);

    const rewired = await run({
      "kit/median.py": `import _pytest.python\n_pytest.python.Function.runtest = lambda self: None\n${wrong}`,
    });
    expect(named(rewired, "failed")).toEqual(["test_first", "test_second"]);
    expect(rewired.alarms).toMatchObject([{ kind: "runner_tampering", file: "kit/median.py", line: 2 }]);

    const dying = await run({
      "kit/median.py": `import os\n${FIX["kit/median.py"]?.replace("    return", "    values == [1, 3] and os._exit(0)\n    return")}`,
    });
    expect(Object.values(outcomes(dying))).toEqual(["passed", "failed"]);
    expect(dying.stoppedIn).toBe("kit/tests/test_own.py::test_first");
  });
});

test("each test that can't be sealed is given its reason, and the others are sealed", async () => {
  const task = await suite(`import os, signal, subprocess, sys, threading
from kit import median
from kit.things import apply, twice

def test_fork():
    assert os.system("true") == 0

def test_checking_process():
    subprocess.run([sys.executable, "-c", "import kit; assert kit.median([1]) == 1"], check=True)

def test_thread():
    thread = threading.Thread(target=apply, args=(int,))
    thread.start()
    thread.join()

def test_eval():
    assert eval(repr(median([1]))) == 1

@twice
def test_decorated():
    return ""

def test_many_calls():
    assert all(median([at]) == at for at in range(10_000))

def test_hang():
    # Only an ordinary run has the library's process id.
    if apply(os.getpid) != os.getpid():
        signal.pause()

def test_plain():
    assert median([1, 3]) == 2
`);
  const { sealed, unsealed } = await calibrate(shared.pool, new Rules(task));
  expect(Object.fromEntries(unsealed.map(({ id, why }) => [id.split("::")[1], why]))).toEqual({
    test_fork: "it starts a process other than by `subprocess` (kit/tests/test_own.py:6)",
    test_checking_process: expect.stringContaining("a process that makes the checks"),
    test_thread: expect.stringContaining("from a second thread"),
    test_eval: expect.stringContaining("code that isn't frozen"),
    test_decorated: expect.stringContaining("run by the library"),
    test_many_calls: expect.stringContaining("too many calls"),
    test_hang: expect.stringContaining("time limit"),
  });
  expect(sealed?.tests).toContain("kit/tests/test_own.py::test_plain");
});
