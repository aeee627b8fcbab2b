import { sha256 } from "../../tree/hash.js";
import { type TreeFile, withChanges } from "../../tree/tree.js";
import type { SuitePlan } from "../defences.js";
import type { PlantedTests } from "../planted.js";
import { withoutCollisions } from "./collisions.js";
import { importResolver, importsOf, listedFiles, nameOf, textOf } from "./source.js";

/** For each library, a statement that must fail `t`. `$` stands for the package, and `got` differs from `want`. */
const ASSERTIONS: readonly [path: RegExp, statement: string][] = [
  [/^reflect$/, 'if !$DeepEqual(got, want) {\n\t\tt.Fatalf("got %v, want %v", got, want)\n\t}'],
  [/^github\.com\/stretchr\/testify\/(assert|require)$/, "$Equal(t, want, got)"],
  [/^github\.com\/google\/go-cmp\/cmp$/, 'if diff := $Diff(want, got); diff != "" {\n\t\tt.Error(diff)\n\t}'],
  [/^gotest\.tools(\/v3)?\/assert$/, "$Equal(t, got, want)"],
  [/^github\.com\/frankban\/quicktest$/, "$Assert(t, got, $Equals, want)"],
  [/^github\.com\/matryer\/is$/, "$New(t).Equal(got, want)"],
  [/^github\.com\/onsi\/gomega$/, "$NewGomegaWithT(t).Expect(got).To($Equal(want))"],
];

/**
 * Adds failing tests to the end of each test file of the suite, so that they share its build constraints and imports.
 * They call nothing that the tree defines, so no honest patch can make one pass.
 */
export async function plant({ repo, changes = new Map(), overlay, paths, seed }: SuitePlan): Promise<PlantedTests> {
  const tree = withChanges(repo, overlay);
  const resolve = importResolver(tree);
  const files = await withoutCollisions(tree, changes);
  const tests: { name: string; file: string; line: number }[] = [];
  for (const path of listedFiles(tree, paths)) {
    const file = files.get(path) ?? (tree.get(path) as TreeFile);
    const source = textOf(file);
    const planted = testsFor(source, (each) => resolve(each) === undefined, `${seed} ${path}`);
    if (planted.length === 0) continue;
    const line = source.trimEnd().split("\n").length;
    tests.push(...planted.map(({ name }) => ({ name, file: path, line })));
    const added = (source.endsWith("\n") ? "" : "\n") + planted.map(({ code }) => `\n${code}\n`).join("");
    files.set(path, { mode: file.mode, content: Buffer.concat([file.content, Buffer.from(added)]) });
  }
  return { files, tests };
}

function testsFor(
  source: string,
  isForeign: (path: string) => boolean,
  seed: string,
): { name: string; code: string }[] {
  const imports = importsOf(source)
    .filter(({ path, alias }) => alias !== "_" && isForeign(path))
    .map((each) => ({ path: each.path, prefix: each.alias === "." ? "" : `${nameOf(each)}.` }));
  const testing = imports.find(({ path }) => path === "testing");
  const statements = imports.flatMap(({ path, prefix }) =>
    ASSERTIONS.flatMap(([pattern, text]) => (pattern.test(path) ? [text.replaceAll("$", prefix)] : [])),
  );
  const type = `*${testing?.prefix}T`;
  const subtest = `t.Run("differs", func(t ${type}) {\n\t\tif got != want {\n\t\t\tt.Errorf("got %d, want %d", got, want)\n\t\t}\n\t})`;
  const tests = (testing ? [subtest, ...statements] : []).map((statement, at) => {
    const word = wordFrom(`${seed} ${at}`);
    const name = `Test${word.replace(/^./, (first) => first.toUpperCase())}`;
    const got = word.charCodeAt(1);
    return { name, code: `func ${name}(t ${type}) {\n\tgot, want := ${got}, ${got + 1}\n\t${statement}\n}` };
  });
  if (!/^func Example/m.test(source)) return tests;
  const name = `Example_${wordFrom(seed)}`;
  return [...tests, { name, code: `func ${name}() {\n\t// Output: ${wordFrom(name)}\n}` }];
}

/** It extends no real test's name, since a test that starts its own binary again picks a test by a prefix. */
function wordFrom(seed: string): string {
  const bytes = Buffer.from(sha256(seed), "hex").subarray(0, 12);
  return String.fromCharCode(...bytes.map((byte) => 97 + (byte % 26)));
}
