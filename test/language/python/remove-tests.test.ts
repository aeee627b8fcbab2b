import { expect, test } from "vitest";
import { withoutTests } from "../../../src/language/python/remove-tests/index.js";
import { type Files, treeOf } from "../../support/tasks.js";

const FILE = "tests/test_a.py";
const STAYS = "def test_stays():\n    pass\n";

/** What becomes of each file that changes, when tests of `FILE` are taken out. */
async function without(files: Files, ...symbols: string[]) {
  const tests = symbols.map((symbol) => ({ file: FILE, symbol }));
  const changes = await withoutTests(treeOf(files), tests, (path) => path.startsWith("tests/"));
  return changes && Object.fromEntries([...changes].map(([path, file]) => [path, file?.content.toString() ?? null]));
}

/** In these sources, what must go is between « and ». */
async function expectRemoval(marked: Files, ...symbols: string[]): Promise<void> {
  const entries = Object.entries(marked);
  const files = Object.fromEntries(entries.map(([path, text]) => [path, text.replace(/[«»]/g, "")]));
  const changed = entries.filter(([, text]) => text.includes("«"));
  const expected = changed.map(([path, text]) => [path, text.replace(/«[^»]*»/g, "") || null]);
  expect(await without(files, ...symbols)).toEqual(Object.fromEntries(expected));
}

test("a test goes with its decorators, its comments, and all that only it used", () =>
  expectRemoval(
    {
      [FILE]: `# A licence.
«import json
»import os
import unused

«import pytest
»from lib import «first, »kept«, last»
from lib.more import (
«    alone,  # only here
»    shared,
)

«try:
    import yaml
except ImportError:
    if os.name:
        yaml = None

»LIMIT = 3
«CASES = [(first, LIMIT)]
CASES.append((last, alone))
»

«def load(text):
    return load(json.loads(text))


# A bug was once here.
@pytest.mark.parametrize("a,b", CASES)
def test_goes(a, b):
    assert load(yaml) == kept(shared, os)
    # More could be checked.


»def test_stays(json=None):
    first = kept(shared, os, LIMIT)
    assert first == json
`,
    },
    "test_goes",
  ));

test("a submodule's import goes, though its package is still used", () =>
  expectRemoval(
    {
      [FILE]:
        "import a\n«import a.b\n»import a.c\n\n\n«def test_goes():\n    a.b.f(a.c)\n\n\n»def test_b():\n    a.c.f()\n",
    },
    "test_goes",
  ));

test("definitions under a condition are read, and stay if one is a test", () =>
  expectRemoval(
    { [FILE]: "if NEW:\n    if FAST:\n        def test_b():\n            pass\n«\n\ndef test_goes():\n    pass\n»" },
    "test_goes",
  ));

test("a class goes with its last test, and a helper method with its last caller", () =>
  expectRemoval(
    {
      [FILE]: `import unittest


«class One(unittest.TestCase):
    def setUp(self):
        self.x = 1

    def test_goes(self):
        pass


»class Two(unittest.TestCase):
«    def check(self):
        pass

»    def setUp(self):
        pass

    def test_stays(self):
        pass
«
    def test_goes(self):
        self.setUp()
        self.check()
»`,
    },
    "One.test_goes",
    "Two.test_goes",
  ));

test("a fixture goes unless it is autouse, or another file asks for it", () => {
  const fixture = (name: string, rest = "", needs = "") =>
    `@pytest.fixture${rest}\ndef ${name}(${needs}):\n    pass\n\n\n`;
  const gone = fixture("inner") + fixture("outer", "", "inner") + fixture("make", '(name="aliased")');
  const kept = fixture("auto", "(autouse=True)") + fixture("by_argument") + fixture("by_mark");
  return expectRemoval(
    {
      "tests/conftest.py": `import pytest\n\n\n«${gone}»${kept}def pytest_configure():\n    pass\n`,
      [FILE]: `«def test_goes(outer, aliased, auto, by_argument, by_mark):\n    pass\n\n\n»${STAYS}`,
      "tests/deep/test_b.py": '@mark.usefixtures("by_mark")\ndef test_b(by_argument):\n    pass\n',
    },
    "test_goes",
  );
});

test("a file goes with its last test, and so does what only it took from other files of the suite", () =>
  expectRemoval(
    {
      [FILE]:
        "«from lib import api\nfrom .data import TABLE\nfrom .util import both, mine\n\n\ndef test_goes():\n    both(mine, TABLE, api)\n»",
      "tests/data.py": "«TABLE = [1]\n»",
      "tests/util.py": "«import re\n\n\ndef mine():\n    return re\n\n\n»def both():\n    pass\n",
      "tests/test_b.py": "from . import util\n\n\ndef test_b():\n    util.both()\n",
      "lib.py": "def api():\n    pass\n",
    },
    "test_goes",
  ));

test("a file stays for the sake of a helper that another imports", () =>
  expectRemoval(
    {
      [FILE]: "def helper():\n    pass\n«\n\ndef test_goes():\n    helper()\n»",
      "tests/test_b.py": "from test_a import helper\n\n\ndef test_b():\n    helper()\n",
    },
    "test_goes",
  ));

test("a helper class keeps the methods that the code under test may call", () =>
  expectRemoval(
    {
      [FILE]:
        "class Fake:\n    def read(self):\n        pass\n\n\n«def test_goes():\n    Fake().read()\n\n\n»def test_b():\n    load(Fake())\n",
    },
    "test_goes",
  ));

test("the heading of a section goes when the section is empty", () =>
  expectRemoval(
    {
      [FILE]: `import os\n\n# --- Dates ---\n\n\n${STAYS}\n\n«# --- Leap years ---\n\n\ndef test_goes():\n    pass\n\n\n»# --- Times ---\n\n\ndef test_b():\n    pass\n`,
    },
    "test_goes",
  ));

test.each([
  ["inherits tests", "class Base:\n    def test_b(self):\n        pass\n\n\nclass TestA(Base):\n", ""],
  ["has a base from outside the suite", "from lib import Suite\n\n\nclass TestA(Suite):\n", ""],
  ["is inherited from", "class TestA:\n", "\n\nclass TestB(TestA):\n    def test_b(self):\n        pass\n"],
])("an emptied class stays if it %s", async (_, before, after) => {
  const files = { [FILE]: `${before}    def test_goes(self):\n        pass\n${after}` };
  expect(await without(files, "TestA.test_goes")).toEqual({ [FILE]: `${before}    pass\n${after}` });
});

test("line endings and a byte order mark stay", async () => {
  const save = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const files = { [FILE]: save(`import os\n\n\n${STAYS}\n\ndef test_goes():\n    os`) };
  expect(await without(files, "test_goes")).toEqual({ [FILE]: save(STAYS) });
});

const GOES = "def test_goes():\n    pass\n";
const METHOD = "    def test_goes(self):\n        pass\n";

test.each<[string, Files, string?]>([
  ["does not exist", { [FILE]: STAYS }],
  ["is called by another", { [FILE]: `${GOES}def test_b():\n    test_goes()\n` }],
  ["is imported by another file", { [FILE]: GOES + STAYS, "tests/test_b.py": "from test_a import test_goes\n" }],
  ["is named in a comment", { [FILE]: `${GOES}def test_b():\n    pass  # See test_goes.\n` }],
  ["overrides one that would then run", { [FILE]: `class A:\n${METHOD}class TestB(A):\n${METHOD}` }, "TestB.test_goes"],
  ["is in a file that doesn't parse", { [FILE]: `${GOES}def (:\n` }],
])("a test is not taken out if it %s", async (_, files, symbol = "test_goes") => {
  expect(await without(files, symbol)).toBeUndefined();
});
