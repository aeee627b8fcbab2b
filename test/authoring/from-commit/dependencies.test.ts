import { expect, test } from "vitest";
import { readDeclared } from "../../../src/authoring/project/python/declared.js";
import { dockerfiles, type Usage } from "../../../src/authoring/project/python/dockerfile.js";
import { parseRequirement } from "../../../src/authoring/project/python/requirement.js";
import { type Edits, treeWith } from "./repos.js";

const NO_USE: Usage = {
  testImports: new Set(),
  sourceImports: new Set(),
  own: new Set(),
  testText: "",
  needsPytest: 0,
};

/** What each Dockerfile installs. */
async function installs(files: Edits, usage: Partial<Usage> = {}) {
  const all = dockerfiles(await readDeclared(treeWith(files)), { ...NO_USE, ...usage });
  return all.map((text) => text && /pip install (.*?)( \\)?$/m.exec(text)?.[1]?.replaceAll("'", ""));
}

test.each<[string, Edits]>([
  ["extras", { "pyproject.toml": '[project]\ndependencies = ["six>=1"]\noptional-dependencies.tests = ["pytz"]' }],
  ["groups", { "pyproject.toml": '[dependency-groups]\ntest = ["six >= 1", "pytz", {include-group = "x"}]' }],
  [
    "Poetry",
    {
      "pyproject.toml":
        '[tool.poetry]\ndependencies = {python = "^3.9", six = "^1"}\ngroup.test.dependencies.pytz = "*"',
    },
  ],
  [
    "setup.cfg",
    { "setup.cfg": "\ufeff[options]\r\ninstall_requires =\r\n  six>=1\r\n[options.extras_require]\r\ntest = pytz" },
  ],
  [
    "setup.py",
    {
      "setup.py":
        'A = ["six>=1"]\nB = {"testing": A + ["pytz"], "x": ["y"]}\nsetup(install_requires=A, extras_require=B)',
    },
  ],
  [
    "tox.ini, with files that include each other",
    {
      "tox.ini": "[testenv]\ndeps =\n  -r{toxinidir}/r/a.txt\n  lint: other\n[testenv:docs]\ndeps = theme",
      "r/a.txt": "six>=1  # why\n-r b.txt",
      "r/b.txt": "pytz\n-r a.txt",
    },
  ],
  [
    "a compiled file",
    {
      "requirements/tests.txt":
        "pytz\n    # via\n    #   -r a.in\n    #   b\nsix>=1  # via -r a.in\nzipp==3\n    # via pytest",
    },
  ],
  ["requirements files", { "requirements.txt": "six>=1\n", "requirements-test.txt": "PyTZ \\\n  --hash=sha256:00" }],
])("dependencies are read from %s", async (_, files) => {
  expect((await installs(files))[0]).toBe("pytz six>=1 pytest>=7");
});

test("tools, other platforms' packages and the project itself need no Dockerfile", async () => {
  const tools = "pytest==3.0\npytest-cov\nflake8\nSphinx\ncoverage[toml]\ntox\nMy_Project[all]\nown\nmock";
  const elsewhere = 'colorama; platform_system == "Windows"\ntomli; python_version < "3.11"';
  const files = { "setup.py": 'setup(name="my-project")', "test-requirements.txt": `${tools}\n${elsewhere}` };
  expect((await installs(files, { own: new Set(["own"]) }))[0]).toBeUndefined();
});

test("a tool or a development package is installed if the tests use it", async () => {
  const files = {
    "requirements-dev.txt": "PyYAML\nmypy\nblack\nrequests\npytest-mock",
    "test-requirements.txt": "pytest-benchmark",
  };
  const usage = { testImports: new Set(["yaml", "mypy", "undeclared"]), testText: "def test_it(benchmark): pass" };
  expect((await installs(files, usage))[0]).toBe("mypy pytest-benchmark pytest-mock pyyaml pytest>=7");
});

test("later tries add the extras that the source imports, then drop the pins", async () => {
  const files = { "pyproject.toml": '[project.optional-dependencies]\nwide = ["wcwidth==0.1"]\ntest = ["pytest"]' };
  const usage = { sourceImports: new Set(["wcwidth"]) };
  expect(await installs(files, usage)).toEqual([undefined, "wcwidth==0.1 pytest>=8", "wcwidth pytest>=7"]);
});

test("pytest is upgraded to the major release that the project needs, and only then to the newest", async () => {
  expect(await installs({ "test-requirements.txt": "pytest==8.1" })).toEqual(["pytest>=8.1,<9", "pytest>=8.1"]);
  expect((await installs({}, { needsPytest: 9 }))[0]).toBe("pytest>=9,<10");
});

test.each([
  "-e .",
  "--index-url http://localhost/",
  "a @ file:///a",
  "./a",
  "a.whl",
  "a' 'b",
  "a$(b)",
  "a b",
  "py2: a",
])("%j is no requirement", (line) => expect(parseRequirement(line)).toBeUndefined());
