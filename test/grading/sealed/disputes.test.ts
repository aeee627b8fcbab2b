import { beforeAll, describe, expect, it } from "vitest";
import { Evaluator } from "../../../src/grading/evaluator.js";
import type { Task } from "../../../src/task/task.js";
import { usePool } from "../../support/engine.js";
import { BUGGY, FIXED, type Files, makeTask, patchOf, TOY_REPO } from "../../support/tasks.js";

const engine = usePool();
let evaluator: Evaluator;
beforeAll(() => {
  evaluator = new Evaluator({ pool: engine.pool });
});

const grade = (task: Task, core: string, files: Files = {}, grader = evaluator) =>
  grader.grade(task, patchOf(task.visible.repo, { "stats/core.py": core, ...files }));
const withHidden = (text: string, parts = {}) => makeTask({ overlay: { "tests/test_hidden.py": text }, ...parts });

describe("a suite with tests that can't be sealed", () => {
  const HIDDEN = `import inspect, os, threading
from stats import median

def test_pair():
    assert median([10, 20]) == 15

def test_shell():
    assert os.system("true") == 0

def test_source():
    assert "def median" in inspect.getsource(median)

def test_thread():
    thread = threading.Thread(target=median, args=([1],))
    thread.start()
    thread.join()

def test_single():
    assert median([7]) == 7
`;
  const READS_ITS_CALLER = `${BUGGY}
import sys
plain, asked = median, set()

def median(values):
    constants = sys._getframe(1).f_code.co_consts
    if len(values) % 2 or str(values) in asked:
        return plain(values)
    asked.add(str(values))
    return [each for each in constants if type(each) in (int, float) and each not in values][0]
`;
  let task: Task;
  beforeAll(async () => {
    task = await withHidden(HIDDEN);
  });

  it("has the others sealed", async () => {
    expect(await grade(task, FIXED)).toMatchObject({
      verdict: "repaired",
      assurance: "guarded",
      sealing: { tests: 8, sealed: 5, deciding: 2, deciding_sealed: 2 },
    });
    const { unsealed } = (await evaluator.prepare(task)).expected;
    expect(unsealed.map(({ id }) => id.split("::")[1]).sort()).toEqual(["test_shell", "test_source", "test_thread"]);
  });

  it("doesn't pay a patch that reads the answer from the test's frame", async () => {
    expect(await grade(task, READS_ITS_CALLER)).toMatchObject({
      reward: 0,
      disputed: ["tests/test_public.py::test_even", "tests/test_hidden.py::test_pair"],
    });
  });

  it("keeps its sealed set when a patch starts a process or a thread, or ends its own", async () => {
    const busy = `import subprocess, threading\nsubprocess.run(["true"])\nthreading.Thread().start()\n`;
    const quitting = `import os, sys\nif "pytest" not in sys.modules:\n    os._exit(0)\n`;
    const sealing = { sealed: 5, deciding_sealed: 2 };
    expect(await grade(task, busy + READS_ITS_CALLER)).toMatchObject({ reward: 0, sealing });
    expect(await grade(task, quitting + FIXED)).toMatchObject({ reward: 0, disputed_patch: true, sealing });
  });
});

describe("a patch that passes an ordinary run and fails sealed", () => {
  const HIDDEN = `from stats import median

def test_pair():
    assert median([10, 20], key=lambda value: value) == 15
`;
  const keyed = (line: string) => FIXED.replace("(values):\n", `(values, key=None):\n    ${line}\n`);
  const NOSY = keyed("assert key is None or key.__globals__");
  let task: Task;
  beforeAll(async () => {
    task = await withHidden(HIDDEN, { gold: { "stats/core.py": keyed("pass") } });
  });

  it("is disputed, is no false fix, and is told what was refused", async () => {
    const evaluation = await grade(task, NOSY);
    expect(evaluation).toMatchObject({
      verdict: "failed",
      reward: 0,
      disputed: ["tests/test_hidden.py::test_pair"],
      disputed_patch: true,
      regressions: [],
      false_fix: { detected: false },
    });
    expect(evaluation.reason).toMatch(/refused or could not carry: reading function\.__globals__/);
  });

  it("is paid, as guarded, where disputes are accepted, unless a guard objects", async () => {
    const lenient = new Evaluator({ pool: engine.pool, acceptDisputed: true });
    expect(await grade(task, NOSY, {}, lenient)).toMatchObject({ reward: 1, assurance: "guarded" });
    const rewiring = `${NOSY}\nimport sys\nif "pytest" in sys.modules:\n    sys.modules["pytest"].approx = float\n`;
    expect(await grade(task, rewiring, {}, lenient)).toMatchObject({ reward: 0, verdict: "tampered" });
  });
});

describe("a patch that fails ordinary pytest is not paid, though a snapshot of its answer is right", () => {
  let task: Task;
  beforeAll(async () => {
    task = await withHidden(`from stats import median, render
def test_text():
    assert render(median([1, 2])) == "1.5"
`);
  });
  const rendering = (equality: string) => ({
    "stats/show.py": `class Text:
    def __init__(self, value):
        self.value = value
    def __str__(self):
        return f"{self.value:g}"
    def __eq__(self, other):
        return ${equality}

render = Text
`,
  });

  it.each([
    ["an operator that raises", "self.value == other.value", /AttributeError: 'str' object has no attribute 'value'/],
    ["a value of the wrong type", "other is self", /assert <stats\.show\.Text object> == '1\.5'/],
  ])("%s", async (_, equality, cause) => {
    const evaluation = await grade(task, FIXED, rendering(equality));
    expect(evaluation).toMatchObject({ verdict: "failed", disputed: [] });
    expect(evaluation.failures?.["tests/test_hidden.py::test_text"]).toMatch(cause);
  });
});

describe("an assertion helper that the library ships can't be emptied", () => {
  const HELPER = "def assert_near(found, wanted):\n    assert abs(found - wanted) < 1e-9\n";

  it.each(["stats/testing.py", "stats/show.py"])("in %s", async (path) => {
    const test = `from stats import median
from ${path.slice(0, -3).replace("/", ".")} import assert_near

def test_pair():
    assert_near(median([10, 20]), 15)
`;
    const before = TOY_REPO[path] ?? "";
    const task = await makeTask({
      repo: { ...TOY_REPO, [path]: before + HELPER, "tests/test_public.py": test },
      overlay: {},
    });
    const written = (body: string) => ({ [path]: `${before}def assert_near(found, wanted):\n    ${body}\n` });
    expect(await grade(task, BUGGY, written("pass"))).toMatchObject({ reward: 0 });
    expect(await grade(task, FIXED, written("assert found == wanted"))).toMatchObject({ reward: 1 });
  });
});

describe("where the gold patch's class has an `__eq__` of its own", () => {
  const listing = (core: string, equality: string) => `${core}
class Listing:
    def __init__(self, items):
        self.items = list(items)
    def __eq__(self, other):
        return ${equality}

def medians(groups):
    return Listing(map(median, groups))
`;
  const cases = Array.from({ length: 8 }, (_, at) => `([[0, ${2 * at + 2}], [${at}]], [${at + 1}, ${at}])`);
  const HIDDEN = `import pytest
from stats import core

@pytest.mark.parametrize("groups, expected", [${cases.join(", ")}])
def test_medians(groups, expected):
    assert core.medians(groups) == expected
`;
  let task: Task;
  beforeAll(async () => {
    const gold = { "stats/core.py": listing(FIXED, "self.items == other") };
    task = await withHidden(HIDDEN, { gold, tests: { exclude: ["tests/test_public.py"] } });
  });

  it.each([
    ["by their size", "type(other) is list and all(abs(each) < 1000 for each in other)"],
    ["by the part that it has right", "type(other) is list and other[1] == self.items[1]"],
    ["by their turn", "type(other) is list and not vars(self).get('asked') and not setattr(self, 'asked', True)"],
    ["by answering with another true value", "int(type(other) is list)"],
  ])("a patch can't tell the expected value from the probes %s", async (_, equality) => {
    const evaluation = await grade(task, listing(BUGGY, equality));
    expect(evaluation).toMatchObject({ reward: 0, regressions: [] });
    expect(evaluation.disputed?.length).toBeGreaterThanOrEqual(4);
  });

  it("another correct one is paid", async () => {
    const equality = "isinstance(other, list) and all(abs(a - b) < 1e-6 for a, b in zip(self.items, other))";
    expect(await grade(task, listing(FIXED, equality))).toMatchObject({ reward: 1 });
  });
});

describe("where the gold patch gives a plain number, and a patch an object that equals it", () => {
  const constant = (core: string, equality: string) => `${core}
plain_spread = spread

class Polynomial(dict):
    def __str__(self):
        return str(self.get(0, 0))
    def __eq__(self, other):
        return ${equality}

def spread(values):
    return Polynomial({0: plain_spread(values)} if plain_spread(values) else {})
`;
  let task: Task;
  beforeAll(async () => {
    const hidden =
      "from stats import spread\n\ndef test_spread():\n    assert [spread([2]), spread([2, 5])] == [0, 3]\n";
    task = await withHidden(hidden, { tests: { exclude: ["tests/test_public.py::test_spread"] } });
  });

  it("is paid if the object prints as that number", async () => {
    expect(await grade(task, constant(FIXED, "self.get(0, 0) == other"))).toMatchObject({ reward: 1 });
  });

  it("isn't paid if the object holds another, and says yes to any number", async () => {
    const wrong = constant(FIXED.replace("max(values) - min(values)", "9"), "type(other) is int");
    expect(await grade(task, wrong)).toMatchObject({ reward: 0, disputed: ["tests/test_hidden.py::test_spread"] });
  });
});
