import { expect, test } from "vitest";
import { chooseEcosystem } from "../../../src/authoring/project/ecosystems.js";
import { commitOf, type Edits } from "./repos.js";

const MIXED = {
  "app/__init__.py": "",
  "app/views.py": "",
  "app/static/page.js": "",
  "app/_speed.c": "",
  "app/run.sh": "",
  "tests/test_views.py": "def test_it(): pass",
  "web/package.json": '{ "name": "web" }',
  "web/src/menu.ts": "",
  "web/src/menu.test.ts": "",
  "tool/go.mod": "module example.invalid/tool\n",
  "tool/main.go": "package main",
  "core/src/lib.rs": "",
  "core/src/parse.rs": "",
  "core/tests/parse.rs": "",
  "release.py": "",
  "docs/sample.rb": "",
};

function choose(paths: string[], parent: Edits = MIXED): string {
  const edits = Object.fromEntries(paths.map((path) => [path, `${parent[path] ?? ""}\n`]));
  return chooseEcosystem(commitOf(parent, edits), []).ecosystem.name;
}

test.each<[string[], string]>([
  [["app/views.py"], "Python"],
  [["web/src/menu.ts"], "JavaScript or TypeScript"],
  [["tool/main.go"], "Go"],
  [["app/views.py", "web/src/menu.ts", "web/src/menu.test.ts"], "JavaScript or TypeScript"],
  [["app/static/page.js", "tests/test_views.py"], "Python"],
  [["app/run.sh", "tests/test_views.py"], "Python"],
  [["app/views.py", "core/src/lib.rs", "core/src/parse.rs", "tests/test_views.py"], "Python"],
])("in a repository of several languages, a change to %j is a fix in %s", (paths, name) => {
  expect(choose(paths)).toBe(name);
});

test.each<[string[], RegExp]>([
  [["core/src/lib.rs", "core/tests/parse.rs"], /^its fix is in Rust \(core\/src\/lib.rs\), and only .*Python/],
  [["core/src/lib.rs", "core/src/parse.rs", "release.py"], /^its fix is in Rust/],
  [["app/_speed.c", "tests/test_views.py"], /^its fix is in C /],
  [["core/tests/parse.rs", "docs/sample.rb"], /changes no source file/],
])("a change to %j is refused", (paths, reason) => {
  expect(() => choose(paths)).toThrow(reason);
});

test("a repository with no supported code at all is refused by its language", () => {
  expect(() => choose(["src/main/App.java"], { "src/main/App.java": "" })).toThrow(/its fix is in Java /);
});
