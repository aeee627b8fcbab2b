import { expect, test } from "vitest";
import { planCommit } from "../../../src/authoring/from-commit/plan.js";
import { GO_MOD, goFile } from "../../testing/go/files.js";
import { commitOf, type Edits } from "./repos.js";

const testOf = (name: string, body = "") => `func ${name}(t *testing.T) {${body}}\n`;
const PARENT = {
  "go.mod": GO_MOD,
  "m.go": goFile("m", ["embed", "example.test/m/parse"], "//go:embed words\nvar words embed.FS"),
  "m_test.go": goFile("m", ["testing", "example.test/dep/is"], testOf("TestOld", 'read("cases.json")')),
  "parse/parse.go": goFile("parse", ["strings"]),
  "parse/parse_test.go": goFile("parse", ["testing"]),
  "parse/path_windows_test.go": goFile("parse", ["syscall"]),
  "examples/demo/demo_test.go": goFile("main", ["net/http"]),
  "tools/go.mod": "module example.test/m/tools\n\ngo 1.99\n",
  "tools/tools_test.go": goFile("tools", ["testing"]),
};
const FIX = { "parse/parse.go": goFile("parse", ["strings"], "var A int") };

const planOf = (edits: Edits, parent: Edits = {}) => planCommit(commitOf({ ...PARENT, ...parent }, edits), [], "overt");

async function setupOf(edits: Edits, parent: Edits = {}) {
  const { project, suite } = planOf({ ...FIX, ...edits }, parent);
  const [setup] = await project.setups(suite);
  return { ...setup, dockerfile: String(setup?.buildFiles.get("Dockerfile")?.content) };
}

test("a commit is split into its fix, its tests and the rest", () => {
  const [fix, tests, rest] = [
    ["parse/sum.s", "words/en.txt"],
    ["cases.json", "go.sum", "parse/testdata/a.md"],
    [".golangci.yml", "CHANGELOG.md", "Makefile", "examples/demo/main.go"],
  ];
  const plan = planOf({ ...FIX, ...Object.fromEntries([...fix, ...tests, ...rest].map((path) => [path, "new\n"])) });
  expect([[...plan.fix.keys()].sort(), [...plan.tests.keys()].sort(), plan.leftOut]).toEqual([
    ["parse/parse.go", ...fix],
    tests,
    rest,
  ]);
});

test("the suite is that of the changed module on Linux, listed by folders", () => {
  const { project, suite, parent } = planOf(FIX);
  expect(suite).toEqual(["m_test.go", "parse/parse_test.go"]);
  expect(project.listSuite(parent, suite)).toEqual(["m_test.go", "parse"]);
});

test("the image gets the module files and what the suite imports, and none of the source", async () => {
  const { buildFiles, dockerfile } = await setupOf({});
  expect([...(buildFiles?.keys() ?? [])]).toEqual(["Dockerfile", "install/go.mod", "install/tools/go.mod"]);
  expect(dockerfile).toMatch(/go mod download.*-export embed example.test\/dep\/is strings testing >/s);
  expect(dockerfile).not.toMatch(/install-go|gcc/);
});

test.each<[string, Edits, RegExp]>([
  ["a newer Go", { "go.mod": GO_MOD.replace("1.21", "1.25") }, /^RUN install-go 1\.25\.0 /],
  ["the parent's requirements too", { "go.sum": "new\n" }, /parent' && go mod download/],
  ["a C compiler", { "parse/c.go": goFile("parse", ["C"]) }, /gcc/],
  [
    "no download beside a vendor folder",
    { "vendor/modules.txt": "" },
    /install' \\\n.*-export embed strings testing >/,
  ],
])("the image gets %s where that is needed", async (_name, edits, expected) => {
  expect((await setupOf(edits)).dockerfile).toMatch(expected);
});

test("a build tag that the commit's tests need is set", async () => {
  const { tests } = await setupOf({ "db_test.go": `//go:build linux && integration && !short\n\n${goFile("m", [])}` });
  expect(tests?.args).toEqual(["-tags=integration"]);
});

test("a commit with no go.mod, or with tests for another system alone, is refused by that cause", async () => {
  await expect(setupOf({}, { "go.mod": null })).rejects.toThrow("it has no go.mod");
  expect(() => planOf({ ...FIX, "parse/path_windows_test.go": "package parse\n" })).toThrow("run only on windows");
});

test("the commit's own tests are those that it adds or changes, with their subtests", async () => {
  const { project, tests } = planOf({ ...FIX, "m_test.go": PARENT["m_test.go"] + testOf("TestNew") });
  const ids = ["m_test.go::TestOld", "m_test.go::TestNew/a/b", "m_test.go", "parse/parse_test.go"];
  expect(ids.map(await project.ownTests(tests))).toEqual([false, true, true, false]);
});

test("a trimmed tree keeps whole packages, with their data", () => {
  const { project, parent } = planOf(FIX, { "parse/testdata/a.md": "", "README.md": "", "other/other.go": "" });
  const isNeeded = project.neededWith?.(parent, ["parse/parse_test.go"]) ?? (() => true);
  expect([...parent.keys()].filter(isNeeded).sort()).toEqual([
    "go.mod",
    "parse/parse.go",
    "parse/parse_test.go",
    "parse/path_windows_test.go",
    "parse/testdata/a.md",
    "tools/go.mod",
  ]);
});
