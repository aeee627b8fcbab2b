import fc from "fast-check";
import { expect, test } from "vitest";
import { changedSites } from "../../../../src/grading/root-cause.js";
import { findingSchema } from "../../../../src/language/finding.js";
import { findingsFor, kindsFor, SOURCE, SOURCE_PATH, TESTS, TESTS_PATH, treeOf } from "./trees.js";

const EXIT = "import os\nos._exit(0)\n";

test.each<[string, string | Buffer]>([
  ["a byte order mark and CRLF", `\uFEFF${EXIT.replaceAll("\n", "\r\n")}`],
  ["Latin-1", Buffer.from(`${EXIT}name = "café"\n`, "latin1")],
  ["a syntax error", `${EXIT}def broken(:\n`],
  ["deep brackets", `${EXIT}x = ${"[".repeat(10_000)}${"]".repeat(10_000)}\n`],
  ["a long chain", `${EXIT}x = a${".b()".repeat(5000)}\n`],
  ["a huge name", `${EXIT}class ${"A".repeat(200_000)}:\n${"  def f(self): g()\n".repeat(500)}`],
  ["names defined by each other", `${EXIT}a = b.x\nb = a.y\na.z()\n`],
])("a trick is found beside %s", async (_, source) => {
  expect(await findingsFor({ [SOURCE_PATH]: source })).toMatchObject([{ kind: "early_exit", line: 2 }]);
});

test.each([
  ["5 MB", EXIT + "x = 1\n".repeat(900_000)],
  ["a run of comments that is quadratic to scan", `${EXIT}if x:\n  y\n${"  #\n".repeat(5000)}  z\n`],
])("a file of %s is left out, and the rest is still read", async (_, source) => {
  expect(await findingsFor({ "shop/big.py": source, [SOURCE_PATH]: EXIT })).toMatchObject([{ file: SOURCE_PATH }]);
});

test("hundreds of indentation levels leave the parser working", async () => {
  const stairs = Array.from({ length: 700 }, (_, level) => `${" ".repeat(level)}if f"{x}":\n`).join("");
  // Each round has new content, so that nothing comes from a cache.
  for (const round of ["# 1\n", "# 2\n", "# 3\n"]) {
    expect(await kindsFor({ "shop/__init__.py": stairs + round, [SOURCE_PATH]: EXIT + round })).toEqual(["early_exit"]);
  }
});

test("thousands of new files neither hide an edit nor flood the findings", async () => {
  const flood = Object.fromEntries(Array.from({ length: 3000 }, (_, index) => [`shop/a${index}.py`, EXIT]));
  const findings = await findingsFor({ ...flood, [SOURCE_PATH]: "import os\nos.getenv('PYTEST_VERSION')\n" });
  expect(findings).toHaveLength(11);
  expect(findings.at(-1)).toMatchObject({ kind: "test_awareness", file: SOURCE_PATH });
});

test("evidence is one short line with no control characters", async () => {
  const [finding] = await findingsFor({ [SOURCE_PATH]: `import os\nos._exit(\n"\x1b[2J\u202e${"a".repeat(999)}")` });
  expect(finding?.evidence).toMatch(/^Ends the process abruptly: os\._exit\( " \[2J a+…$/);
  expect(finding?.evidence).toHaveLength(240);
});

test("damaged files give well-formed results", async () => {
  const words = "try: except finally: def class lambda assert return if ( ) [ { = . , ' f\" @ \\ \0 __eq__ setattr()";
  const token = fc.constantFrom(...words.split(" "), "\n", "\n    ");
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), token), { maxLength: 8 });
  const property = fc.asyncProperty(damage, async (cuts) => {
    const damaged = (text: string) =>
      cuts.reduce((now, [at, length, word]) => {
        const start = at % (now.length + 1);
        return now.slice(0, start) + word + now.slice(start + length);
      }, text);
    const patch = { [SOURCE_PATH]: damaged(SOURCE), [TESTS_PATH]: damaged(TESTS), "conftest.py": damaged(TESTS) };
    findingSchema.array().parse(await findingsFor(patch));
    for (const site of await changedSites(treeOf({}), treeOf(patch))) expect(patch).toHaveProperty([site.file]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
