import { expect, test } from "vitest";
import { withoutCollisions } from "../../../src/testing/go/collisions.js";
import { plant } from "../../../src/testing/go/plant.js";
import { type Files, treeOf } from "../../support/tasks.js";
import { GO_MOD, goFile } from "./files.js";

async function planted(files: Files, paths: string[], seed = "seed") {
  const plan = { workspace: "/workspace", repo: treeOf(files), overlay: new Map(), frozen: [], paths, seed };
  const result = await plant(plan);
  return { ...result, textOf: (path: string) => String(result.files.get(path)?.content) };
}

test("each listed file gets tests at its end, through its own names for the libraries that it imports", async () => {
  const source = goFile("a", [". testing", "must github.com/stretchr/testify/require", "_ reflect"]);
  const files = { "a/a_test.go": source, "a/testdata/b_test.go": source, "b/b_test.go": source };
  const { files: written, tests, textOf } = await planted(files, ["a"]);
  expect([...written.keys()]).toEqual(["a/a_test.go"]);
  expect(textOf("a/a_test.go").startsWith(source)).toBe(true);
  expect(textOf("a/a_test.go")).toMatch(/\(t \*T\).*t\.Errorf.*must\.Equal\(t, want, got\)/s);
  expect(tests).toHaveLength(2);
  expect((await planted(files, ["a"])).tests).toEqual(tests);
  expect((await planted(files, ["a"], "other")).tests).not.toEqual(tests);
});

test("nothing is planted through an assertion library that is itself under repair", async () => {
  const files = { "is_test.go": goFile("is_test", ["testing", "github.com/matryer/is"]) };
  const textIn = async (goMod: string) =>
    (await planted({ ...files, "go.mod": goMod }, ["is_test.go"])).textOf("is_test.go");
  expect(await textIn(GO_MOD)).toContain("is.New(t)");
  expect(await textIn("module github.com/matryer/is\n")).not.toContain("is.New(t)");
});

test("a name that the patch takes is changed in the package's tests, but not in fields, strings or other packages", async () => {
  const tests = (low: string, row: string, rand: string, alias: string) => `package a

import ${alias}"math/rand/v2"

const (
	${low} = 1 // low
	High = 2
)

type ${row} struct{ low int }

func (r ${row}) row() int { return r.low }

var rows = []${row}{{low: (${low})}}
var names = map[int]string{${low}: "low"}
var source *${rand}.Rand = ${rand}.New(nil)
`;
  const source = tests("low", "row", "rand", "");
  const tree = treeOf({ "a_test.go": source, "b_test.go": source.replace("package a", "package a_test") });
  const patch =
    "package a\n\nvar (\n\tlow, High int\n)\n\ntype row = int\n\nfunc rand() { var rows int }\nfunc (row) names() {}\n";
  const renamed = await withoutCollisions(tree, treeOf({ "a.go": patch }));
  expect([...renamed].map(([path, { content }]) => [path, String(content)])).toEqual([
    ["a_test.go", tests("lowInTests", "rowInTests", "randInTests", "randInTests ")],
  ]);
});
