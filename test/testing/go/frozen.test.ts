import { expect, test } from "vitest";
import { GradingScope } from "../../../src/grading/scope.js";
import { type Files, makeTask, treeOf } from "../../support/tasks.js";
import { GO_MOD, goFile, goTask } from "./files.js";

const own = (path: string) => `example.test/m/${path}`;
const HELPERS = {
  "internal/check/check.go": goFile("check", ["testing", own("internal/testutil")]),
  "internal/testutil/clock.go": goFile("testutil", ["time"]),
  "store/mocks/store.go": goFile("mocks", ["github.com/stretchr/testify/mock"]),
  "store/mock_disk.go": goFile("store", ["go.uber.org/mock/gomock"]),
};
const SOURCE = {
  "api/api.go": goFile("api", [own("store"), own("fake")], '// import "testing"'),
  "store/store.go": goFile("store", []),
  "store/stub.go": goFile("store", []),
  "fake/fake.go": goFile("fake", []),
  "apitest/server.go": goFile("apitest", ["testing"]),
  "leaf/leaf.go": goFile("leaf", []),
  "fixtures/load.go": goFile("fixtures", []),
};
const TESTS = {
  "api/api_test.go": goFile("api", ["internal/check", "store/mocks", "apitest", "leaf"].map(own)),
  "apitest/server_test.go": goFile("apitest", []),
  "store/store_test.go": goFile("store", []),
  "api/testdata/input.go": "package input\n",
  "api/reply.golden": "1\n",
  "api/fixtures/users.json": "[]\n",
  "go.sum": "",
  "vendor/example.test/dep/dep.go": goFile("dep", []),
};

async function scopeOf(gold: Files, repo: Files = {}) {
  const parts = goTask({ ...HELPERS, ...SOURCE, ...TESTS, ...repo }, gold, { public: ["api", "store"] });
  return new GradingScope(await makeTask(parts));
}

test("tests, their data and helpers, and module files are frozen, and the source in a listed folder is not", async () => {
  const scope = await scopeOf({ "api/api.go": "package api\n" });
  expect(scope.frozenFiles.toSorted()).toEqual(Object.keys({ ...HELPERS, ...TESTS, "go.mod": "" }).sort());
  const added = ["store/new_test.go", "store/go.mod", "go.work", "store/vendor/a/a.go", "store/mock.go", "store/a.s"];
  expect(added.filter((path) => !scope.isFrozen(path))).toEqual(["store/mock.go", "store/a.s"]);
});

test("a mock that the gold patch changes is source, and a test or golden file never is", async () => {
  const changed = ["store/mocks/store.go", "api/api_test.go", "api/reply.golden", "api/testdata/input.go"];
  const scope = await scopeOf(Object.fromEntries(changed.map((path) => [path, "package changed\n"])));
  expect([...scope.graded(scope.gold).keys()]).toEqual(["store/mocks/store.go"]);
});

test.each([
  ["a raised go line counts, and nothing else", GO_MOD, "go 1.23\nreplace a => ./b\n", GO_MOD.replace("21", "23")],
  ["a lowered one doesn't", GO_MOD, "go 1.9\n", undefined],
  ["nor one that would need more requirements", "go 1.13\n\nrequire a v1.0.0\n", "go 1.21\n", undefined],
])("in go.mod, %s", async (_name, before, after, graded) => {
  const scope = await scopeOf({ "api/api.go": "package api\n" }, { "go.mod": before });
  const file = scope.graded(treeOf({ "go.mod": after })).get("go.mod");
  expect(file?.content.toString()).toBe(graded);
});
