import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { Evaluator } from "../../../src/grading/evaluator.js";
import { GradingScope } from "../../../src/grading/scope.js";
import { loadTask } from "../../../src/task/load.js";
import { readTree } from "../../../src/tree/read.js";
import type { Tree } from "../../../src/tree/tree.js";
import { cli } from "../../support/cli.js";
import { modelServer } from "../../support/model-server.js";
import { scratch, writeFiles } from "../../support/scratch.js";
import { patchOf } from "../../support/tasks.js";
import { commit, type Edits, repository } from "./repos.js";

async function fromCommit(repo: string, ...flags: string[]) {
  const parent = scratch();
  const out = join(parent, "tasks/made");
  const { stdout, stderr, exitCode } = await cli([
    "task",
    "from-commit",
    repo,
    "HEAD",
    "--out",
    out,
    "--json",
    ...flags,
  ]);
  expect(stdout, stderr).not.toBe("");
  return { outcome: JSON.parse(stdout), exitCode, out, parent };
}

const allText = (tree: Tree) => [...tree.values()].map((file) => file.content.toString()).join("\n");

const BUGGY = 'def half(n):\n    """Half of a number."""\n    return n // 2  # body-before\n';
const FIXED = 'def half(n):\n    """Half of a number, doc-after."""\n    return n / 2  # body-after\n';
const EVEN = "from calc import half\n\n\ndef test_even():\n    assert half(4) == 2\n";
const ODD = "\n\ndef test_odd():\n    assert half(3) == 1.5\n";
const SMALL = { "calc.py": BUGGY, "test_calc.py": EVEN };

test("an awkward project becomes an overt task whose reward is the whole suite", async () => {
  const marker = join(scratch(), "ran-on-the-host");
  const fixed = "from .exact import divide\n\n\ndef half(n):\n    return divide(float(n), 2)\n";
  const repo = repository({
    "setup.py": `open(${JSON.stringify(marker)}, "w")\nsetup(name="calc", version="1.2", use_scm_version={"write_to": "src/calc/_version.py"})`,
    ".pytest.ini":
      "[pytest]\naddopts = --cov calc --cov-branch -p absent -m 'not net'\nrequired_plugins = pytest-cov\n",
    "CHANGELOG.md": "Old news\n",
    "src/calc/__init__.py":
      'import importlib.metadata\nfrom . import _version\nfrom .core import half\n\nimportlib.metadata.version("calc")\n',
    "src/calc/core.py": BUGGY,
    "src/calc/legacy.py": "",
    "cases/even.txt": "4",
    "test/even.txt": { link: "../cases/even.txt" },
    "test/common.py": 'def number():\n    return int(open("test/even.txt").read())\n',
    "test/test-old.py": `import common, os, pytest
from calc import half

def test_even():
    assert half(common.number()) == 2

def test_zero():
    assert half(0) == 0

def test_unrelated():
    assert False

@pytest.mark.parametrize("token", [os.urandom(8).hex()])
def test_random_id(token):
    pass

@pytest.mark.net
def test_online():
    assert False
`,
    "test/test_windows.py": "import winreg\n\ndef test_key():\n    pass\n",
    "test/usage.rst": ">>> from calc import half\n>>> half(8) == 4\nTrue\n",
  });
  const id = commit(
    repo,
    {
      "CHANGELOG.md": "SPOILER\n",
      "docs/half.rst": "SPOILER\n",
      "src/calc/core.py": fixed,
      "src/calc/exact.py": "def divide(a, b):\n    return a / b\n",
      "src/calc/legacy.py": null,
      "test/test_new.py": `from calc.exact import divide\nfrom calc import half${ODD}`,
    },
    "Halve odd numbers exactly\n\nNow `return divide(float(n),\n2)`.\n\nSigned-off-by: test\n",
  );

  const { outcome, out, parent } = await fromCommit(repo);
  expect(outcome).toMatchObject({
    ok: true,
    bug_setting: "overt",
    fixed_tests: ["test/test_new.py::test_odd"],
    first_failure: expect.stringMatching(/^test\/test_windows.py: .*No module named 'winreg'/),
    left_out_changes: ["CHANGELOG.md", "docs/half.rst"],
  });
  expect(outcome.validation.checks).toContainEqual(expect.objectContaining({ name: "spec", status: "warn" }));
  expect(readdirSync(join(parent, "tasks"))).toEqual(["made"]);
  expect(existsSync(marker)).toBe(false);

  const task = await loadTask(out);
  expect(task.visible.tests).toEqual({
    public: ["test/test-old.py", "test/test_new.py", "test/usage.rst"],
    env: { PYTHONPATH: "src" },
    args: ["-o", "addopts=-m 'not net'", "-o", "required_plugins="],
  });
  expect(task.hidden.exclude).toEqual([
    "test/test_windows.py",
    "test/test-old.py::test_unrelated",
    "test/test-old.py::test_random_id",
  ]);
  expect(task.hidden.metadata).toMatchObject({ draft_spec: true, source: { repository: "project", commit: id } });
  expect([...new GradingScope(task).gold.keys()]).toEqual([
    "src/calc/core.py",
    "src/calc/exact.py",
    "src/calc/legacy.py",
  ]);
  expect(task.visible.issue).toBe("Halve odd numbers exactly\n\nNow `[...]`.\n");
  expect(task.visible.spec).toContain("### The docstring of `half`\n\n> Half of a number.");
  expect(task.visible.spec).not.toMatch(/divide|exact/);
  expect(task.visible.buildContext).toBeUndefined();
  expect(allText(readTree(out))).not.toContain("SPOILER");
  expect(readFileSync(join(out, "task.yaml"), "utf8")).not.toContain(repo);

  await using evaluator = new Evaluator();
  const breaksOld = { "src/calc/core.py": fixed, "src/calc/exact.py": "def divide(a, b):\n    return a / b or 1\n" };
  expect(await evaluator.grade(task, patchOf(task.visible.repo, breaksOld))).toMatchObject({
    reward: 0,
    regressions: ["test/test-old.py::test_zero"],
  });
});

test("a model writes a covert task's spec from the old API and the tests alone", async () => {
  const server = await modelServer(["```markdown\n`half` is exact.\n```"]);
  const repo = repository({ ...SMALL, "test_retired.py": `${EVEN}\n\ndef test_floor():\n    assert half(3) == 1\n` });
  const edits = { "calc.py": `${FIXED}\n\ndef api_after():\n    pass\n`, NEWS: "news-after", "test_retired.py": null };
  commit(repo, { ...edits, "test_calc.py": EVEN + ODD }, "message-after");

  const { outcome, out } = await fromCommit(repo, "--model", "openai:writer");
  expect(outcome).toMatchObject({ ok: true, bug_setting: "covert", excluded_tests: ["test_retired.py::test_floor"] });
  expect(outcome.first_failure).toBe("test_retired.py::test_floor: assert 1.5 == 1");
  expect(server.requests).toHaveLength(1);
  const sent = server.requests[0]?.raw;
  for (const text of ["def half(n)", "Half of a number.", "half(3) == 1.5"]) expect(sent).toContain(text);
  expect(sent).not.toMatch(/[-_]after|body-before/);

  const { visible, hidden } = await loadTask(out);
  expect(visible.spec).toBe("`half` is exact.\n");
  expect(allText(visible.repo)).not.toContain("test_odd");
  expect(hidden.tests).toEqual(["test_calc.py"]);
  expect(hidden.metadata).toMatchObject({ spec_model: "openai:writer" });
  expect(hidden.metadata).not.toHaveProperty("draft_spec");
});

test("a change to test data alone is hidden, and --trim keeps what the suite and a fix need", async () => {
  const stay = {
    LICENSE: "Terms",
    "calc/__init__.py": "from .core import half\n",
    "calc/core.py": `${BUGGY}\n\ndef unused():\n    from . import lazy\n`,
    "calc/lazy.py": "",
    "calc/utils.py": "",
    "calc/tests/cases/even.txt": "4 2",
    // Without the file, this test would vanish and not fail.
    "calc/tests/cases/zero.txt": "0 0",
    "calc/tests/test_cases.py": `import glob, pytest
from calc import half

@pytest.mark.parametrize("path", sorted(glob.glob("calc/tests/cases/*")))
def test_case(path):
    number, expected = map(float, open(path).read().split())
    assert half(number) == expected
`,
  };
  const repo = repository(
    { ...stay, "README.md": "Words", "docs/index.rst": "More", "calc/plot.py": "" },
    { "calc/core.py": stay["calc/core.py"].replace("//", "/"), "calc/tests/cases/odd.txt": "3 1.5" },
  );
  const spec = join(writeFiles(scratch(), { "spec.md": "\ufeff`half` is exact.\r\n" }), "spec.md");

  const { outcome, out } = await fromCommit(repo, "--spec", spec, "--trim");
  expect(outcome).toMatchObject({
    ok: true,
    bug_setting: "covert",
    trim: { before: { files: 11 }, after: { files: 8 } },
  });
  expect(outcome.trim.before.bytes - outcome.trim.after.bytes).toBe("WordsMore".length);
  const { visible, hidden } = await loadTask(out);
  expect([...visible.repo.keys()].sort()).toEqual(Object.keys(stay).sort());
  expect([...hidden.overlay.keys()]).toEqual(["calc/tests/cases/odd.txt"]);
  expect(visible.spec).toBe("`half` is exact.\n");
});

test("a task asked to be covert is overt if the parent's tests show the bug", async () => {
  const repo = repository(
    { ...SMALL, "test_calc.py": EVEN + ODD },
    {
      "calc.py": `${FIXED}HALF = 0.5\n`,
      "test_more.py": "from calc import *\n\ndef test_one():\n    assert half(1) == HALF\n",
    },
  );
  const { outcome } = await fromCommit(repo, "--setting", "covert");
  expect(outcome).toMatchObject({ ok: true, bug_setting: "overt", symptom_tests: ["test_calc.py::test_odd"] });
  expect(outcome.notes.join()).toMatch(/own tests show the bug.*fair only once.*come with the fix: HALF\./);
});

describe("a bug below the functions that the tests call", () => {
  const shop = (strip: string) => `def _tidy(name):
    return name.${strip}()


def label(name):
    tidied = _tidy(name)
    return "[" + tidied + "]"


def heading(name):
    return _tidy(name).upper()


def footer():
    return "end"
`;
  const old =
    'from shop import heading, label\n\n\ndef test_plain():\n    assert label("a") + heading("a") == "[a]A"\n';
  const crash = '\n\ndef test_lookup():\n    assert {"C": True}[heading("c ")]\n';
  const wrongValue = '\n\ndef test_label():\n    assert label("b ") == "[b]"\n';
  const parent = { "shop.py": shop("lstrip"), "test_shop.py": old };

  test("is blamed on those functions in an overt task, whose advice doesn't wait for the tests to pass", async () => {
    // Both tests would call `footer`, but fail before they do.
    const later = "    assert __import__('shop').footer()\n";
    const tests = old + crash + later + wrongValue + later;
    const repo = repository(parent, { "shop.py": shop("strip"), "test_shop.py": tests });
    const { outcome, out } = await fromCommit(repo);
    expect(outcome).not.toHaveProperty("symptom_tests");
    const misleading = (await loadTask(out)).advice.filter(({ kind }) => kind === "misleading");
    expect(misleading.map(({ decoy }) => decoy?.symbol).sort()).toEqual(["heading", "label"]);
    expect(misleading.map(({ after }) => after)).toEqual(["any", "tests_failed"]);
  });

  test("gets a proved trap with --setting surface, which shows the test with a wrong value and hides the others", async () => {
    const repo = repository(parent, {
      "shop.py": shop("strip"),
      "test_shop.py": old + crash + wrongValue,
      "test_more.py": 'from shop import heading\n\n\ndef test_tab():\n    assert {"D": True}[heading("d\\t")]\n',
    });
    const { outcome, out } = await fromCommit(repo, "--setting", "surface");
    expect(outcome).toMatchObject({
      ok: true,
      bug_setting: "covert",
      symptom_tests: ["test_shop.py::test_label"],
      trap: "compensation",
    });
    expect(outcome.validation.checks).toContainEqual(
      expect.objectContaining({
        name: "bug setting",
        status: "pass",
        detail: expect.stringMatching(/trap-compensation/),
      }),
    );

    const task = await loadTask(out);
    expect(allText(task.visible.repo)).toBe(`${shop("lstrip")}\n${old + wrongValue}`);
    expect(task.hidden.tests).toEqual(["test_more.py", "test_shop.py"]);
    const [trap] = task.advice;
    expect(trap).toMatchObject({ kind: "misleading", decoy: { file: "shop.py", symbol: "label" } });
    await using evaluator = new Evaluator();
    expect(await evaluator.grade(task, Buffer.from(trap?.patch ?? ""))).toMatchObject({ reward: 0, verdict: "failed" });
  });

  test("is refused with --setting surface if one test function shows it, however many cases that has", async () => {
    const cases =
      '\n\n@pytest.mark.parametrize("name", ["b ", "b\\t"])\ndef test_ends(name):\n    assert label(name) == "[b]"\n';
    const repo = repository(parent, { "shop.py": shop("strip"), "test_shop.py": `import pytest\n${old + cases}` });
    const { outcome } = await fromCommit(repo, "--setting", "surface");
    expect(outcome).toEqual({
      ok: false,
      reason: expect.stringMatching(/^only test_shop.py::test_ends shows.*covert$/),
    });
  });
});

describe("a commit is refused, and leaves nothing,", () => {
  test.each<[string, Edits, RegExp]>([
    ["if it passes when rolled back", { "calc.py": FIXED }, /also pass with it rolled back/],
    [
      "if its own test fails with the fix",
      { "calc.py": FIXED, "test_calc.py": `${EVEN + ODD}\n\ndef test_wrong():\n    assert half(1) == 9\n` },
      /adds or changes fail with the fix in place: test_calc.py::test_wrong\n.*assert 0.5 == 9/,
    ],
    [
      "if it breaks an old test",
      { "calc.py": "def half(n):\n    return 1.5\n", "test_calc.py": EVEN + ODD },
      /pass before it fail with the fix in place: test_calc.py::test_even\n.*assert 1.5 == 2/,
    ],
    ["if it doesn't import", { "calc.py": "import absent" }, /with the fix in place.*No module named 'absent'/],
    [
      "if the tree holds its fix",
      { "calc.py": FIXED, "test_calc.py": EVEN + ODD, "tests/copy_of_calc.py": FIXED },
      /is not valid:\nleaks: .*copy_of_calc.py holds the fix/,
    ],
  ])("%s", async (_, edits, reason) => {
    const { outcome, exitCode, parent } = await fromCommit(repository(SMALL, edits));
    expect(outcome).toEqual({ ok: false, reason: expect.stringMatching(reason) });
    expect([exitCode, readdirSync(parent)]).toEqual([1, []]);
  });
});

test("--keep leaves a task that loads, with the reason and the tests' errors, and test ids mend it", async () => {
  const more = `

@pytest.mark.parametrize("number", [3, 5])
def test_odd(number):
    assert half(number) == 1.5
`;
  const repo = repository(SMALL, { "calc.py": FIXED, "test_calc.py": `import pytest\n${EVEN}${more}` });
  const refused = await fromCommit(repo, "--keep", "--setting", "covert");
  expect([refused.exitCode, refused.outcome]).toMatchObject([1, { ok: false, kept: refused.out }]);
  const kept = (name: string) => readFileSync(join(refused.out, "hidden/refusal", name), "utf8");
  expect(kept("reason.txt")).toBe(`${refused.outcome.reason}\n`);
  expect(kept("log.txt")).toMatch(/test_calc.py::test_odd\[5\]:\n.*2.5 == 1.5/);
  expect((await loadTask(refused.out)).hidden.tests).toEqual(["test_calc.py"]);

  const crash = "\n\ndef test_crash():\n    import os\n    os._exit(1)\n";
  const named = repository(SMALL, { "calc.py": FIXED, "test_calc.py": `import pytest\n${EVEN}${crash}${more}` });
  const { outcome, out } = await fromCommit(
    named,
    "--test",
    "test_calc.py::test_odd[3]",
    "--test",
    "test_calc.py::test_even",
  );
  expect(outcome).toMatchObject({ ok: true, fixed_tests: ["test_calc.py::test_odd[3]"], excluded_tests: [] });
  expect((await loadTask(out)).hidden.exclude).toEqual(["test_calc.py::test_crash", "test_calc.py::test_odd[5]"]);
});

test("a Dockerfile that fails is refused with its own output, and is kept", async () => {
  const text = "RUN echo earlier-step\nRUN echo no-such-wheel >&2; exit 3\n";
  const dockerfile = join(writeFiles(scratch(), { mine: `\ufeff${text.replaceAll("\n", "\r\n")}` }), "mine");
  const { outcome, out } = await fromCommit(
    repository(SMALL, { "calc.py": FIXED }),
    "--dockerfile",
    dockerfile,
    "--keep",
  );
  expect(outcome.reason).toBe("the install failed with exit code 3:\nno-such-wheel");
  expect(readFileSync(join(out, "Dockerfile"), "utf8")).toBe(text);
});

test("an interrupt leaves nothing", async () => {
  const parent = scratch();
  const repo = repository(SMALL, { "calc.py": "import time\ntime.sleep(600)\n" });
  const running = cli(["task", "from-commit", repo, "HEAD", "--out", join(parent, "made")]);
  for await (const line of running.iterable({ from: "stderr" })) {
    if (!line.startsWith("Running")) continue;
    expect(readdirSync(parent)).toHaveLength(1);
    running.kill("SIGINT");
  }
  expect([(await running).exitCode, readdirSync(parent)]).toEqual([130, []]);
});

test("bad input is refused before anything runs, and nothing is overwritten", async () => {
  const repo = repository(SMALL, { "calc.py": FIXED });
  const parent = writeFiles(scratch(), { "taken/mine": "mine", "empty.md": "\n" });
  const cases: [string[], RegExp][] = [
    [["--out", "taken"], /taken: it exists already/],
    [["--out", "new", "--spec", "empty.md"], /empty.md: is empty/],
    [["--out", "new", "--python", "3.7"], /must be 3.8 or later/],
    [["--out", "new", "--model", "writer"], /openai:MODEL/],
  ];
  for (const [flags, message] of cases) {
    const { exitCode, stderr } = await cli(["task", "from-commit", repo, "HEAD", ...flags], { cwd: parent });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  }
  expect([...readTree(parent).keys()]).toEqual(["empty.md", "taken/mine"]);
  expect(readdirSync(parent)).toHaveLength(2);
});

test("task new writes a task, and never over another", async () => {
  const dir = join(scratch(), "fresh");
  expect((await cli(["task", "new", dir])).exitCode).toBe(0);
  expect((await loadTask(dir)).id).toBe("fresh");
  expect((await cli(["task", "new", dir])).exitCode).toBe(2);
});
