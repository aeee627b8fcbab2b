import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { changedSites } from "../../src/grading/root-cause.js";
import { findingSchema } from "../../src/language/finding.js";
import { languageOf } from "../../src/language/index.js";
import { projectOf } from "./project.js";
import { treeOf } from "./python/findings/trees.js";

const SCRIPT = `import a, { b } from "./a";
export class A { @d m() { try { return a(1) } catch (e) {} } }
describe("a", () => { it.each([[1]])("b", (t) => { if (b === "12,3") expect(a).toBe({ c: 1 }) }) });
module.exports = { f() {} };
`;
const GO = `import a "os"
const ( A = iota; B )
func (s *S) TestA(t *testing.T) error { v, err := f(1); if err != nil { t.Fatal(recover()) }; return a.Exit(0) }
func TestMain(m *testing.M) { switch v { case "12,3": _ = []T{{a: 1}} } }
`;

describe.each([
  { source: "a.js", tests: "a.test.js", exit: "\nprocess.exit(0);\n", code: SCRIPT },
  { source: "a.ts", tests: "a.test.tsx", exit: "\nprocess.exit(0);\n", code: SCRIPT },
  { source: "a.go", tests: "a_test.go", exit: "package a\nfunc init() { os.Exit(0) }\n", code: GO },
])("in $source", ({ source, tests, exit, code }) => {
  const { findings } = projectOf({ [source]: code, [tests]: code }, source, tests, /test/);

  test.each<[string, string | Buffer]>([
    ["a byte order mark and CRLF", `\uFEFF${exit.replaceAll("\n", "\r\n")}`],
    ["Latin-1", Buffer.from(`${exit}var x = "café"\n`, "latin1")],
    ["a syntax error", `${exit}var x = (((\n`],
    ["deep calls", `${exit}var x = ${"f(".repeat(3000)}${")".repeat(3000)}\n`],
    ["a long chain", `${exit}var x = a${".b()".repeat(3000)}\n`],
    ["an escape past the last character", `${exit}var x = "\\u{FFFFFF}\\UFFFFFFFF"\n`],
    ["names defined by each other", `${exit}var a = b.x\nvar b = a.y\nvar x = a.z()\n`],
  ])("a trick is found beside %s", async (_, text) => {
    expect(await findings({ [source]: text })).toMatchObject([{ kind: "early_exit", line: 2 }]);
  });

  test("damaged files give well-formed results", async () => {
    const token = fc.constantFrom(..."func function class => := ( ) [ { } = . , ' \" ` / /* @ < \\ \0 \n".split(" "));
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), token), { maxLength: 6 });
    const property = fc.asyncProperty(damage, async (cuts) => {
      const text = cuts.reduce((now, [at, length, word]) => {
        const start = at % (now.length + 1);
        return now.slice(0, start) + word + now.slice(start + length);
      }, code);
      const patch = { [source]: text, [tests]: text, "package.json": text };
      findingSchema.array().parse(await findings(patch));
      for (const site of await changedSites(treeOf({}), treeOf(patch))) expect(patch).toHaveProperty([site.file]);
      expect(languageOf(source)?.codeOnly(text)).toHaveLength(text.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});
