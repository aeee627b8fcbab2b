import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { type FromCommitOptions, fromCommit } from "../../src/authoring/from-commit/index.js";
import { loadTask } from "../../src/task/load.js";
import { type Edits, repository } from "../authoring/from-commit/repos.js";
import { scratch, writeFiles } from "../support/scratch.js";

const json = JSON.stringify;

async function make(parent: Edits, edits: Edits, options: Partial<FromCommitOptions> = {}) {
  const out = join(scratch(), "made");
  return { out, outcome: await fromCommit(repository(parent, edits), "HEAD", { ...options, out }) };
}

/** A package.json, with the lock file that npm writes for it. */
async function locked(manifest: object): Promise<Edits> {
  const cwd = writeFiles(scratch(), { "package.json": json(manifest) });
  await execa("npm", ["install", "--package-lock-only", "--no-audit", "--ignore-scripts"], { cwd });
  return { "package.json": json(manifest), "package-lock.json": readFileSync(join(cwd, "package-lock.json")) };
}

test("a commit that adds a dependency and changes a snapshot becomes a covert task, with npm and Vitest", async () => {
  const manifest = {
    name: "calc",
    type: "module",
    scripts: { test: "eslint . && vitest --coverage", prepare: "exit 1" },
    devDependencies: { vitest: "3.2.4" },
    overrides: { vite: "6.3.5" },
  };
  const tests = (...numbers: string[]) => `import { expect, test } from "vitest";
import { half } from "./half";
${numbers.map((number) => `test("${number}", () => expect(half(${number})).toMatchSnapshot());\n`).join("")}`;
  const snapshot = "// Vitest Snapshot v1\n\nexports[`4 1`] = `2`;\n";
  const { outcome, out } = await make(
    {
      ...(await locked(manifest)),
      "src/half.ts": "export const half = (n: number) => n / 2;\n",
      "src/half.test.ts": tests("4"),
      "src/__snapshots__/half.test.ts.snap": snapshot,
    },
    {
      ...(await locked({ ...manifest, dependencies: { "is-number": "7.0.0" } })),
      ".changeset/exact.md": "Infinity is no number",
      "src/half.ts":
        'import isNumber from "is-number";\nexport const half = (n: number) => (isNumber(n) ? n / 2 : 0);\n',
      "src/half.test.ts": tests("4", "Infinity"),
      "src/__snapshots__/half.test.ts.snap": `${snapshot}\nexports[\`Infinity 1\`] = \`0\`;\n`,
    },
    { setting: "covert" },
  );
  expect(outcome).toMatchObject({
    ok: true,
    bug_setting: "covert",
    fixed_tests: ["src/half.test.ts::Infinity"],
    left_out_changes: [".changeset/exact.md"],
  });
  const { visible, hidden } = await loadTask(out);
  expect(visible.spec).toContain("- `half`");
  expect([...hidden.overlay.keys()]).toContain("src/__snapshots__/half.test.ts.snap");
});

test("a package of a pnpm 8 workspace is tested in its folder, after the package that it needs is built", async () => {
  const tests = (body: string) => `const assert = require("node:assert");
const { test } = require("node:test");
const quarter = require("../index.js");
test("even", () => assert.equal(quarter(8), 2));
${body}`;
  const { outcome, out } = await make(
    {
      ".gitignore": "dist\nnode_modules\n",
      "package.json": json({ private: true }),
      "pnpm-workspace.yaml": "packages: [packages/*]\n",
      "pnpm-lock.yaml": `lockfileVersion: '6.0'
settings: { autoInstallPeers: true, excludeLinksFromLockfile: false }
importers:
  .: {}
  packages/half: {}
  packages/quarter:
    dependencies:
      half: { specifier: 'workspace:*', version: 'link:../half' }
`,
      "packages/half/package.json": json({ name: "half", main: "dist/half.js", scripts: { build: "cp -rT src dist" } }),
      "packages/half/src/half.js": "module.exports = (n) => Math.floor(n / 2);\n",
      "packages/quarter/package.json": json({
        name: "quarter",
        scripts: { test: "node --test" },
        dependencies: { half: "workspace:*" },
      }),
      "packages/quarter/index.js": 'const half = require("half");\nmodule.exports = (n) => half(half(n));\n',
      "packages/quarter/test/quarter.js": tests(""),
    },
    {
      "packages/half/src/half.js": "module.exports = (n) => n / 2;\n",
      "packages/quarter/test/quarter.js": tests('test("odd", () => assert.equal(quarter(1), 0.25));\n'),
    },
  );
  expect(outcome).toMatchObject({ ok: true, fixed_tests: ["packages/quarter/test/quarter.js::odd"] });
  expect((await loadTask(out)).visible.workspace?.build).toBe("pnpm --filter quarter... run build");
});

const withMocha = (version: string): Edits => ({
  "web/package.json": json({
    name: "web",
    engines: { node: ">=24" },
    scripts: { test: "mocha" },
    devDependencies: { mocha: version },
  }),
  "web/half.js": "module.exports = (n) => n >> 1;\n",
  "web/test/even.js": 'it("even", () => require("assert").equal(require("../half")(4), 2));\n',
});
const ODD = { "web/test/odd.js": 'it("odd", () => require("assert").equal(require("../half")(3), 1.5));\n' };

test("a project in a folder, with Mocha and no lock file, is run by the runner `command`, and trimmed", async () => {
  const { outcome, out } = await make(
    { ...withMocha("^10"), "web/unused.js": "" },
    { ...ODD, "web/half.js": "module.exports = (n) => n / 2;\n" },
    { trim: true },
  );
  expect(outcome).toMatchObject({ ok: true, fixed_tests: ["odd"] });
  expect([...(await loadTask(out)).visible.repo.keys()].sort()).toEqual([
    "web/half.js",
    "web/package.json",
    "web/test/even.js",
    "web/test/odd.js",
  ]);
});

test("a refusal shows the installer's own error, and says that the project asks for a later Node", async () => {
  const { outcome } = await make(withMocha("999.0.0"), { ...ODD, "web/half.js": "" });
  const reason = /No matching version found for mocha@999.*asks for Node 24/s;
  expect(outcome).toEqual({ ok: false, reason: expect.stringMatching(reason) });
});

test("a test that needs a build is left out if the build fails, and the report says why", async () => {
  const tests = (module: string, number: number) =>
    `require("node:test")("half", () => require("assert").equal(require("${module}")(${number}), ${number / 2}));\n`;
  const { outcome } = await make(
    {
      "package.json": json({ name: "half", exports: "./dist/half.js", scripts: { build: "exit 1" } }),
      "half.js": "module.exports = (n) => n >> 1;\n",
      "built.test.js": tests("half", 4),
    },
    { "half.js": "module.exports = (n) => n / 2;\n", "odd.test.js": tests("./half.js", 3) },
  );
  expect(outcome).toMatchObject({
    ok: true,
    excluded_tests: ["built.test.js::half"],
    notes: [expect.stringMatching(/^Building with npm run build didn't help: .*the build .* failed$/)],
  });
});
