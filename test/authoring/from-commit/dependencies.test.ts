import { expect, test } from "vitest";
import type { EnvironmentChoice } from "../../../src/authoring/project/ecosystem.js";
import { readDeclared } from "../../../src/authoring/project/python/declared.js";
import { findInstalls } from "../../../src/authoring/project/python/installs.js";
import type { Usage } from "../../../src/authoring/project/python/packages.js";
import { parseRequirement } from "../../../src/authoring/project/python/requirement.js";
import { type Edits, treeWith } from "./repos.js";

const NO_USE: Usage = {
  testImports: new Set(),
  sourceImports: new Set(),
  own: new Set(),
  testText: "",
  needsPytest: 0,
};

/** What each try asks for, before its versions are resolved. */
async function installs(files: Edits, usage: Partial<Usage> = {}, choice: EnvironmentChoice = {}) {
  const all = findInstalls(
    await readDeclared(treeWith(files)),
    { ...NO_USE, ...usage },
    new Date("2025-05-06"),
    choice,
  );
  return all.map(({ dockerfile }) =>
    dockerfile?.split("--no-cache-dir")[1]?.replace(/['\\]/g, "").trim().replace(/\s+/g, " "),
  );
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
  expect((await installs(files))[0]).toBe("pytest>=7 pytz six>=1");
});

test("tools, other platforms' packages and the project itself need no Dockerfile", async () => {
  const tools =
    "pytest==3.0\npytest-cov\npytest-codestyle\npytest-azurepipelines\nflake8\nSphinx\ncoverage[toml]\ntox\nMy_Project[all]\nown\nmock";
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
  expect((await installs(files, usage))[0]).toBe("mypy pytest-benchmark pytest-mock pytest>=7 pyyaml");
});

test("later tries add the extras that the source imports, then drop the pins", async () => {
  const files = { "pyproject.toml": '[project.optional-dependencies]\nwide = ["wcwidth==0.1"]\ntest = ["pytest"]' };
  const usage = { sourceImports: new Set(["wcwidth"]) };
  expect(await installs(files, usage)).toEqual([
    undefined,
    "pytest pytest>=7 wcwidth==0.1",
    "pytest>=7 wcwidth",
    "pytest>=7 wcwidth",
  ]);
});

test("the project's bounds on pytest hold, unless they rule out every release that can be used", async () => {
  const first = async (pytest: string, choice: EnvironmentChoice = {}) =>
    (await installs({ "test-requirements.txt": `six\n${pytest}` }, {}, choice))[0];
  expect(await first("pytest==8.1")).toBe("pytest==8.1 pytest>=8.1 six");
  expect(await first("pytest<8")).toBe("pytest<8 pytest>=7 six");
  expect(await first("pytest<7")).toBe("pytest>=7 six");
  expect(await first("pytest==5.4", { python: "3.8" })).toBe("pytest==5.4 pytest>=5.4 six");
  expect(await first("pytest<8", { python: "3.13" })).toBe("pytest>=8.3 six");
  expect((await installs({}, { needsPytest: 9 }))[0]).toBe("pytest>=9");
});

test("a list of the oldest allowed versions isn't mixed with the project's other pins", async () => {
  const files = {
    "pyproject.toml": '[project]\ndependencies = ["six>=1"]',
    "requirements/tests-min.txt": "six==1.0\nidna==2.0",
    "requirements/tests.txt": "six==1.16",
    "requirements/docs.txt": "six==1.15",
  };
  const all = await installs(files, { testImports: new Set(["six"]) });
  expect([all[0], all.at(-1)]).toEqual(["pytest>=7 six==1.16 six>=1", "pytest>=7 six six>=1"]);
});

test("another Python gets pytest and the packages of its own markers, and a user's image is first tried as it is", async () => {
  const files = { "requirements.txt": 'tomli; python_version < "3.11"' };
  const wanted = 'tomli; python_version < "3.11"';
  expect(await installs(files)).toEqual([undefined]);
  expect((await installs(files, {}, { python: "3.8", image: "python:3.8-slim" }))[0]).toBe(`pytest>=5 ${wanted}`);
  expect((await installs(files, {}, { image: "mine" })).slice(0, 2)).toEqual([undefined, `pytest>=7 ${wanted}`]);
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
