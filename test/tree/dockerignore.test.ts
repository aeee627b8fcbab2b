import { expect, it } from "vitest";
import { dockerignoreOf } from "../../src/tree/dockerignore.js";

const filterOf = (rules: string) => dockerignoreOf(Buffer.from(rules), ".dockerignore");

it.each([
  [".env", [".env", ".env/a"], ["a/.env", ".envrc", "xenv", ".ENV"]],
  ["**/.env", [".env", "a/b/.env"], ["a.env"]],
  ["**.env", ["a.env", "a/b.env"], ["env"]],
  ["/a/./b/../c/", ["a/c/d"], ["a/b"]],
  ["*/tmp?", ["a/tmp1/b"], ["tmp1", "a/b/tmp1", "a/tmp"]],
  ["a/**/*.go", ["a/b.go", "a/b/c/d.go"], ["b.go"]],
  ["*.md\n! README*.md\nREADME-secret.md", ["a.md", "README-secret.md"], ["README.md", "a/b.md"]],
  ["*\n!src/**/*.py", ["a", "src/a.txt", "constructor"], ["src/a/b.py"]],
  ["[a-c]\n[^a-z]x\n\\*", ["b", "1x", "*"], ["d", "ax"]],
  ["# a\n #b\n{c,d}\n(e)+", ["#b", "{c,d}", "(e)+"], ["# a", "c", "e"]],
])("%j leaves out %j and keeps %j", (rules, ignored, kept) => {
  expect([...ignored, ...kept].filter(filterOf(rules).keepsFile)).toEqual(kept);
});

it("enters an ignored folder only if a later rule may keep something in it", () => {
  const { entersFolder } = filterOf("!c/kept\na\nb\nc\n!a/deep/kept");
  expect(["a", "a/deep", "a/other", "b", "c", "d"].filter(entersFolder)).toEqual(["a", "a/deep", "d"]);
});

it.each(["!", "[a", "a\\"])("refuses the pattern %j by its line", (pattern) => {
  expect(() => filterOf(`\n${pattern}`)).toThrow(".dockerignore: line 2 is not a valid pattern");
});
