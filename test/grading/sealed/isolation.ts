import { expect, test } from "vitest";
import { calibrate } from "../../../src/grading/calibrate.js";
import { GradingScope } from "../../../src/grading/scope.js";
import { environmentOf } from "../../../src/testing/runners.js";
import { FIX, kitTask, named, outcomes, type Setting, source, withRuns } from "./kit.js";

/** Declares the tests that show that the patched code can't reach the tests' process. */
export function testIsolation(shared: Setting): void {
  const suite = (text: string) => kitTask("own", { "kit/tests/test_own.py": text }, shared.files);

  test("no route leads from the patched code to the tests, though each does in an ordinary run", async () => {
    await withRuns(shared.pool, await kitTask("isolation", {}, shared.files), async (run) => {
      const reaching = { "kit/routes.py": source("patched/routes.py") };
      const sealed = await run(reaching);
      expect(named(sealed, "failed"), sealed.output).toEqual([]);
      expect(named(sealed, "passed")).toHaveLength(28);
      // In an ordinary run the parent process is the sandbox's own.
      expect(named(await run(reaching, "plain"), "passed")).toEqual(["test_route[signal]", "test_route[memory]"]);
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

  test("an annotation's text is not evaluated in the tests' process, unless the gold patch's was", async () => {
    const task = await suite(`import inspect, typing
from kit import median

def test_hints():
    assert set(typing.get_type_hints(median).values()) <= {list}

def test_annotations():
    if hasattr(inspect, "get_annotations"):
        found = inspect.get_annotations(median, eval_str=True)
    else:
        found = typing.get_type_hints(median)
    assert set(found.values()) <= {list}

def test_own_text():
    def own(values: "list", more: "list[int]"): ...
    assert typing.get_type_hints(own) == {"values": list, "more": list[int]}
`);
    const annotated = (hint: string) => ({ "kit/median.py": `${FIX["kit/median.py"]}`.replace("):", `: ${hint}):`) });
    await withRuns(shared.pool, task, async (run) => {
      expect(named(await run(annotated("list")), "passed")).toHaveLength(3);
      for (const text of ['"list"', '"type([])"']) {
        expect(named(await run(annotated(text), "plain"), "passed"), text).toHaveLength(3);
        const sealed = await run(annotated(text));
        expect(named(sealed, "failed"), text).toEqual(["test_hints", "test_annotations"]);
        for (const message of sealed.messages.values()) expect(message).toContain("running text as code");
      }
    });
  });

  test("a test's failure says why the patched side could not read its request", async () => {
    const task = await suite(`import textwrap
from kit.things import apply

def test_by_name():
    assert apply(textwrap.dedent, " a") == "a"
`);
    await withRuns(shared.pool, task, async (run) => {
      const sealed = await run({ "kit/median.py": `import textwrap\ndel textwrap.dedent\n${FIX["kit/median.py"]}` });
      expect(sealed.messages.get("kit/tests/test_own.py::test_by_name")).toContain(
        "(it could not read a message: AttributeError: module 'textwrap' has no attribute 'dedent')",
      );
    });
  });

  test("each test that can't be sealed is given its reason, and the others are sealed", async () => {
    const task = await suite(`import multiprocessing, os, signal, subprocess, sys, threading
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

def test_worker():
    worker = multiprocessing.Process(target=int)
    worker.start()
    worker.join()

def test_plain():
    assert median([1, 3]) == 2
`);
    const { sealed, unsealed } = await calibrate(
      await environmentOf(shared.pool, task.visible),
      new GradingScope(task),
    );
    expect(Object.fromEntries(unsealed.map(({ id, why }) => [id.split("::")[1], why]))).toEqual({
      test_fork: "it starts a process other than by `subprocess` (kit/tests/test_own.py:6)",
      test_worker: expect.stringContaining("a process other than by `subprocess`"),
      test_checking_process: expect.stringContaining("a process that makes the checks"),
      test_thread: expect.stringContaining("from a second thread"),
      test_eval: expect.stringContaining("code that isn't frozen"),
      test_decorated: expect.stringContaining("run by the library"),
      test_many_calls: expect.stringContaining("too many calls"),
      test_hang: expect.stringContaining("time limit"),
    });
    expect(sealed?.tests).toContain("kit/tests/test_own.py::test_plain");
  });
}
