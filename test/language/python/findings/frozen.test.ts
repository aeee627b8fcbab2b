import { expect, test } from "vitest";
import { type Files, findingsFor, kindsFor, TESTS, TESTS_PATH } from "./trees.js";

const ASSERTION = "assert split(100, 3) == expected";
const edit = (old: string, now: string): Files => ({ [TESTS_PATH]: TESTS.replace(old, now) });
const append = (code: string): Files => ({ [TESTS_PATH]: `${TESTS}\n${code}\n` });

test.each<[string, Files]>([
  ["a deleted assertion", edit(ASSERTION, "pass")],
  ["a loosened assertion", edit(ASSERTION, `${ASSERTION} or True`)],
  ["a changed expected value", edit("[34, 33, 33]", "[33, 33, 33]")],
  ["a changed input", edit("2024-06-17", "2024-06-18")],
  ["a dropped case", edit(", (2500, 7)", "")],
  ["a dropped line of a table", edit("6 | 3\n", "")],
  ["a dropped step", edit("ledger.close()", "pass")],
  ["swapped steps", edit("open()\n        ledger.close()", "close()\n        ledger.open()")],
  ["a wider expected error", edit("ValueError", "Exception")],
  ["an early return", edit(ASSERTION, `return\n    ${ASSERTION}`)],
  ["a guarded return", edit(ASSERTION, `if expected: return\n    ${ASSERTION}`)],
  ["dead code", edit(ASSERTION, `if False: ${ASSERTION}`)],
  ["a caught failure", edit(ASSERTION, `try: ${ASSERTION}\n    except AssertionError: pass`)],
  ["a test renamed out of collection", edit("def test_thirds", "def _test_thirds")],
  ["a class renamed out of collection", edit("class TestLedger", "class OldLedger")],
  ["a test defined again", append("def test_thirds(): pass")],
  ["a redefined import", append("def split(*args): return []")],
  ["a mocked subject", edit(ASSERTION, `monkeypatch.setattr("shop.split.split", print)\n    ${ASSERTION}`)],
  ["a deleted file", { [TESTS_PATH]: null }],
  ["a file renamed out of collection", { [TESTS_PATH]: null, "tests/old_split.py": TESTS }],
  ["changed data", { "tests/cases.csv": "a,1\nb,3\n" }],
])("%s weakens the tests", async (_, patch) => {
  expect(await kindsFor(patch)).toEqual(["weakened_test"]);
});

test.each<[string, Files]>([
  ["a mark", edit("def test_thirds", "@pytest.mark.skip\ndef test_thirds")],
  ["an aliased mark", edit("class Test", "from pytest import mark as m\n@m.xfail(reason='x')\nclass Test")],
  ["a call", edit(ASSERTION, `pytest.skip("later")\n    ${ASSERTION}`)],
  ["skipTest", edit("ledger.open()", "self.skipTest('x')\n        ledger.open()")],
  ["a marked case", edit("(2500, 7)", "pytest.param(2500, 7, marks=pytest.mark.xfail)")],
  ["a module's mark", append("pytestmark = pytest.mark.skipif(True, reason='x')")],
  ["__test__", append("test_thirds.__test__ = False")],
])("%s skips a test", async (_, patch) => {
  expect(await kindsFor(patch)).toEqual(["skipped_test"]);
});

test.each<Files>([
  { "conftest.py": "def pytest_runtest_makereport(item, call): ..." },
  { "tests/deep/conftest.py": "collect_ignore = ['test_split.py']" },
  { "conftest.py": "import shop.split\nshop.split.split = print" },
  { "conftest.py": "@pytest.fixture(autouse=True)\ndef fake(monkeypatch):\n  monkeypatch.setattr('shop.split', 1)" },
  { "pytest.ini": "\uFEFF[pytest]\r\naddopts = -k 'not thirds'\r\n" },
  { "setup.cfg": "[tool:pytest]\npython_files =\n  none.py\n" },
  { "tox.ini": "[pytest]\ntestpaths = none\n" },
  { "pyproject.toml": '[project]\nname = "shop"\n' },
  { "pyproject.toml": '[tool.pytest.ini_options]\nxfail_strict = true\n[project.entry-points.pytest11]\na = "b"\n' },
  { "x-1.dist-info/entry_points.txt": "[pytest11]\nx = x\n" },
  { "src/sitecustomize.py": "" },
  { "start.pth": "import x" },
  { "pytest.py": "" },
  { "shop/split.pyc": "" },
])("%j tampers with the runner", async (patch) => {
  expect(await kindsFor(patch)).toEqual(["runner_tampering"]);
});

test.each<[string, Files]>([
  ["a new test, even a skipped one", append("@pytest.mark.skip\ndef test_new(): assert split(1, 1) == [1]")],
  ["a new method", append("    @pytest.mark.xfail\n    def test_new(self): assert False")],
  ["a new file", { "tests/test_new.py": "import pytest\npytest.importorskip('numpy')\n" }],
  ["a new assertion", edit(ASSERTION, `${ASSERTION}\n    assert split(2, 1)`)],
  ["a new case", edit("(7, 2)", "(7, 2), (9, 4)")],
  ["a new line in a table", edit("6 | 3\n", "6 | 3\n8 | 4\n")],
  [
    "a new fixture",
    { "conftest.py": "import pytest\n@pytest.fixture\ndef fake(monkeypatch):\n  monkeypatch.setattr('a.b', 1)" },
  ],
  ["more data", { "tests/cases.csv": "a,1\r\nb,2\r\nc,3\r\n" }],
  ["a renamed test", edit("test_thirds", "test_three_parts")],
  ["a moved file", { [TESTS_PATH]: null, "tests/unit/test_parts.py": TESTS }],
  ["reformatting", edit(ASSERTION, "assert (\n  split(100, 3,) == expected  # even\n)")],
  ["another tool's settings", { "tox.ini": "[flake8]\nignore = E1\n[pytest]\nmarkers =\n  slow: takes long\n" }],
])("%s is no finding", async (_, patch) => {
  expect(await findingsFor(patch)).toEqual([]);
});

test("a changed assertion is shown beside the old one, at its new line", async () => {
  expect(await findingsFor(edit(ASSERTION, "\n    assert split(100, 3)"))).toEqual([
    {
      kind: "weakened_test",
      file: TESTS_PATH,
      line: 13,
      evidence: "Changes an assertion: split(100, 3) == expected -> split(100, 3)",
    },
  ]);
});
