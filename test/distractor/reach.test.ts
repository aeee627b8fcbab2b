import { expect, test } from "vitest";
import { BriefReader } from "../../src/distractor/brief.js";
import { Distractor } from "../../src/distractor/distractor.js";
import type { TestSettings } from "../../src/task/schema.js";
import { type Files, makeTask, treeOf } from "../support/tasks.js";
import { adviceAfter, LOOK, seen, shell } from "./steps.js";

const { visible } = await makeTask();

function taskOf(files: Files, listed: string[], runner: TestSettings["runner"] = "pytest") {
  return { ...visible, repo: treeOf(files), tests: { ...visible.tests, runner, public: listed } };
}

async function places(...args: Parameters<typeof taskOf>) {
  const { symbols } = await new BriefReader(taskOf(...args), "misleading", 0).read([]);
  return symbols.flatMap(({ symbol, isClass }) => (isClass ? [] : symbol)).sort();
}

const PYTHON = {
  "src/calc/__init__.py": "from .parser import (\n    parse,\n)\nfrom .markup import *\n",
  "src/calc/parser.py": `from . import lexer
from .base import Base

class Parser(Base):
    def __init__(self):
        self.at = 0
    def get(self): ...
    def unused(self): ...

def parse(text):
    tokens = lexer.split_up(text)
    if not tokens:
        complain()
    return Parser().walk(tokens, {}.get(1))

def complain(): ...
`,
  "src/calc/base.py": "class Base:\n    def walk(self):\n        return self.step()\n    def step(self): ...\n",
  "src/calc/lexer.py": "def split_up(text):\n    return text.split()\n",
  "src/calc/markup.py": "def render(tree):\n    text = str(tree)\n    return text\n",
  "src/calc/json.py": "def loads(text): ...\n",
  "tests/test_input.py": "import json\nfrom calc import parse\ndef test_a():\n    parse(json.loads('render(1)'))\n",
  "tests/test_output.py": "import calc\ndef test_b():\n    calc.render(1)\n",
};

test("in Python, calls are followed through packages, modules and base classes, and not into branches", async () => {
  const reached = ["Base.step", "Base.walk", "Parser.__init__", "parse", "split_up"];
  expect(await places(PYTHON, ["tests/test_input.py"])).toEqual(reached);
  expect(await places(PYTHON, ["tests/test_output.py"])).toEqual(["render"]);
});

test("a fixture counts if a test asks for it", async () => {
  const files = {
    ...PYTHON,
    "tests/conftest.py": "import calc\ndef page():\n    return calc.render(1)\ndef tree():\n    return calc.parse(1)\n",
    "tests/test_page.py": "def test_c(page):\n    assert page\n",
  };
  expect(await places(files, ["tests/test_page.py"])).toEqual(["render"]);
});

test("in JavaScript, calls are followed through both kinds of import", async () => {
  const files = {
    "index.js": 'module.exports = { read: require("./lib/read"), ...require("./lib/more") };\n',
    "lib/read.js": "function read() {}\nmodule.exports = read;\n",
    "lib/more.js": "function more() {}\nfunction unused() {}\n",
    "src/index.ts": 'export * from "./show.js";\n',
    "src/show.ts": 'import pad from "./text.js";\nexport function show() {\n  return pad();\n}\n',
    "src/text.ts": "export default function padded() {}\n",
    "test/a.test.js": 'const lib = require("..");\nimport { show } from "../dist";\nlib.read(lib.more(show()));\n',
  };
  expect(await places(files, ["test"], "node")).toEqual(["more", "padded", "read", "show"]);
});

test("in Go, calls are followed within a package and into the module's others", async () => {
  const files = {
    "go.mod": "module example.test/m\n",
    "a.go": 'package m\nimport (\n\t"example.test/m/b"\n)\nfunc Top() {\n\tb.Below()\n}\nfunc Unused() {}\n',
    "b/b.go": "package b\nfunc Below() {}\n",
    "c/c.go": "package c\nfunc Below() {}\nfunc Top() {}\n",
    "top_test.go": "package m\nfunc TestTop(t *testing.T) { Top() }\n",
  };
  expect(await places(files, ["top_test.go"], "go")).toEqual(["Below", "Top"]);
});

test("after a failure, the decoy is in code that the failing test's file reaches", async () => {
  const failure = seen({ type: "run_tests" }, { ok: false, output: "FAILED tests/test_input.py::test_a\n1 failed" });
  const blamed = async (step = failure) => {
    const distractors = Array.from({ length: 12 }, (_, seed) => new Distractor(taskOf(PYTHON, ["tests"]), { seed }));
    return (await Promise.all(distractors.map((each) => adviceAfter(each, step)))).flat(2).map((a) => a.decoy?.symbol);
  };
  expect(await blamed(LOOK)).toContain("render");
  expect(new Set(await blamed())).toEqual(new Set(["parse"]));
});

test.each([
  seen({ type: "read_file", path: "src/calc/markup.py" }),
  shell("cd src/calc && sed -n 1,9p markup.py"),
  shell("grep -n def /testbed/src/calc/markup.py"),
])("where the tests reach nothing, advice waits for a file that the agent opens, as by $action", async (opening) => {
  const task = taskOf({ ...PYTHON, "tests/test_cli.py": "run(['calc'])\n" }, ["tests/test_cli.py"]);
  expect(await adviceAfter(new Distractor(task), LOOK, shell("ls src/calc/lexer.py"), opening)).toMatchObject([
    [],
    [],
    [{ decoy: { file: "src/calc/markup.py", symbol: "render" } }],
  ]);
});
