import { describe, expect, test } from "vitest";
import { planCommit } from "../../../src/authoring/from-commit/plan.js";
import type { Setup } from "../../../src/authoring/project/ecosystem.js";
import { hashTree } from "../../../src/tree/hash.js";
import { commitOf, type Edits } from "./repos.js";

const json = JSON.stringify;
const TEST = 'test("it", () => {});\n';
const MANIFEST = { name: "calc", version: "1.0.0", scripts: { test: "vitest" }, devDependencies: { vitest: "4" } };
const PROJECT = { "package.json": json(MANIFEST), "src/a.ts": "1", "test/a.test.ts": TEST };
const FIX = { "src/a.ts": "2" };
const withManifest = (fields: object) => ({ "package.json": json({ ...MANIFEST, ...fields }) });

async function plan(parent: Edits, edits: Edits = FIX, given: string[] = []) {
  const made = planCommit(commitOf({ ...PROJECT, ...parent }, edits), given, "overt");
  const setups = await made.project.setups(made.suite);
  const setup = setups[0] as Setup;
  const file = (path: string) => setup.buildFiles.get(path)?.content.toString();
  return { ...made, setups, setup, file };
}

test("each change is part of the fix, part of the tests, or left out", async () => {
  const source = ["bin/cli.js", "index.d.ts", "src/history.ts", "src/spec/rules.ts", "src/table.json", "src/test.ts"];
  const tests = [
    ...["fixtures/one.txt", "golden.json", "index.test-d.ts", "src/__mocks__/fs.ts", "src/b.spec.tsx"],
    ...["src/__snapshots__/b.spec.tsx.snap", "test/data/README.md", "test/helpers.ts", "vitest.config.ts"],
  ];
  const others = [
    ...[".changeset/brave-owls.md", "CHANGELOG.md", "calc.min.js", "dist/index.js", "docs/a.test.ts"],
    ...["eslint.config.js", "lib/a.js", "scripts/release.js", "src/a.bench.ts", "src/a.js", "src/README.md"],
  ];
  const scripts = { test: "vitest", build: "tsc" };
  const made = await plan(
    { ...withManifest({ scripts }), "test/a.test.ts": `${TEST}read("golden.json")`, "package-lock.json": "1" },
    {
      ...Object.fromEntries([...source, ...tests, ...others].map((path) => [path, "new"])),
      ...withManifest({ scripts, version: "1.0.1" }),
      "package-lock.json": "2",
    },
  );
  expect([...made.fix.keys()].sort()).toEqual(source.sort());
  expect([...made.tests.keys()].sort()).toEqual(tests.sort());
  expect(made.leftOut).toEqual([...others, "package.json", "package-lock.json"].sort());
  expect(made.suite).toEqual(["src/b.spec.tsx", "test/a.test.ts"]);
});

describe("the runner", () => {
  test.each<[Record<string, string>, object]>([
    [{ test: "eslint . && vitest run --coverage --config 'my config.ts'" }, { args: ["--config", "my config.ts"] }],
    [
      { test: "run-s lint test:*", "test:unit": "cross-env TZ=Asia/Tokyo jest --watch --env=jsdom" },
      { runner: "jest", env: { TZ: "Asia/Tokyo" }, args: ["--env=jsdom"] },
    ],
    [
      { test: "pnpm unit -- -c ci.js", unit: "node --experimental-vm-modules node_modules/jest/bin/jest.js" },
      { runner: "jest", env: { NODE_OPTIONS: "--experimental-vm-modules" }, args: ["-c", "ci.js"] },
    ],
    [{ test: "c8 -r lcov tsx --test test/*.ts" }, { runner: "node", args: ["--import", "tsx"] }],
    [{ test: "node make.js; node --test-reporter spec -r ./x.js --test" }, { runner: "node", args: ["-r", "./x.js"] }],
    [{ test: "nyc npm run m", m: "_mocha -R dot -r ts-node/register" }, { command: /^mocha -r ts-node\/register --r/ }],
    [{ test: "xo && ava" }, { runner: "command", command: "ava --tap {tests}", report: { format: "tap" } }],
    [{ test: "npm test || our-scripts test" }, { runner: "vitest", args: [] }],
  ])("is read from %j", async (scripts, settings) => {
    const expected = Object.entries(settings).map(([key, value]) => [
      key,
      value instanceof RegExp ? expect.stringMatching(value) : value,
    ]);
    expect((await plan(withManifest({ scripts }))).setup.tests).toMatchObject(Object.fromEntries(expected));
  });

  test("is the one that the commit's tests import, with the files of all its scripts", async () => {
    const scripts = { test: "vitest", "test:a": "node --test test/a/*.js", "test:b": "node --test test/specs.js" };
    const { setup, suite } = await plan(
      { ...withManifest({ scripts }), "test/specs.js": "runAll()", "test/slow/one.js": TEST, "test/a/util.js": "" },
      { ...FIX, "test/a/one.js": `import test from "node:test";\n${TEST}` },
    );
    expect([setup.tests.runner, suite]).toEqual(["node", ["test/a/one.js", "test/specs.js"]]);
  });

  test("runs what --test names", async () => {
    const parent = { "checks/verify.js": "", "test/b.test.ts": TEST };
    expect((await plan(parent, FIX, ["checks/verify.js", "test/b.test.ts"])).suite).toEqual(Object.keys(parent));
  });
});

test.each<[Edits, RegExp]>([
  [{ "yarn.lock": "" }, /installed with yarn, and only npm and pnpm/],
  [withManifest({ packageManager: "bun@1.2.0" }), /installed with bun/],
  [withManifest({ scripts: { test: "uvu test" } }), /tests run with uvu, and only these are supported: vitest/],
  [withManifest({ scripts: { test: "make check" }, devDependencies: {} }), /no known test framework.*"make check"/],
  [{ "package.json": "{", "test/a.test.ts": `import "vitest";${TEST}` }, /package.json .* not valid JSON/],
])("what isn't supported is named: %j", async (parent, reason) => {
  await expect(plan(parent)).rejects.toThrow(reason);
});

describe("the install", () => {
  const pnpmLock = (version: string) => ({ "pnpm-lock.yaml": `\ufefflockfileVersion: '${version}'\r\n` });

  test.each<[Edits, RegExp]>([
    [{ "package-lock.json": json({ lockfileVersion: 3 }), "yarn.lock": "" }, /npm ci (?!.*legacy).*--ignore-scripts/],
    [{ "package-lock.json": json({ lockfileVersion: 1 }) }, /npm ci .*--legacy-peer-deps/],
    [{}, /npm install .*--before=2024-05-06T07:08:09/],
    [pnpmLock("5.4"), /pnpm@7\..*pnpm install --frozen-lockfile/s],
    [pnpmLock("6.0"), /pnpm@8\./],
    [pnpmLock("9.0"), /pnpm@9\./],
    [{ ...pnpmLock("9.0"), ...withManifest({ packageManager: "pnpm@10.4.1+sha512.ab" }) }, / pnpm@10\.4\.1 /],
    [{ ...pnpmLock("9.0"), ...withManifest({ packageManager: "pnpm@11.1.3; reboot" }) }, / @pnpm\/exe@11\.1\.3 &&/],
  ])("for %j is %s", async (parent, command) => {
    expect((await plan(parent)).file("Dockerfile")).toMatch(command);
  });

  test("has the same files while the dependencies are the same, and neither a script nor a token", async () => {
    const common = { ...pnpmLock("9.0"), ".npmrc": "hoist=false\n//registry.invalid/:_authToken=secret\n" };
    const one = await plan(common);
    const other = await plan({ ...common, ...withManifest({ version: "2.0.0", scripts: { prepare: "husky" } }) });
    expect(hashTree(other.setup.buildFiles)).toBe(hashTree(one.setup.buildFiles));
    expect(one.file("install/.npmrc")).toBe("hoist=false\n");
  });

  test("is the commit's if that adds a package, and the parent's if it drops one that the parent imports", async () => {
    const [without, having] = [withManifest({}), withManifest({ dependencies: { pad: "1" } })];
    const adds = await plan({ "package-lock.json": "old" }, { ...FIX, ...having, "package-lock.json": "new" });
    expect([adds.file("install/package-lock.json"), adds.leftOut]).toEqual(["new", []]);
    expect(adds.setup.notes?.join()).toMatch(/new dependencies.*: pad/);

    const parent = { ...having, "package-lock.json": "old", "src/a.ts": 'import pad from "pad/left";' };
    const drops = await plan(parent, { ...FIX, ...without, "package-lock.json": "new" });
    expect([drops.file("install/package-lock.json"), drops.tests.size]).toEqual(["old", 0]);
    expect(drops.setup.notes?.join()).toMatch(/parent's dependencies.*: pad/);
  });

  test.each([
    [">=22.12.0", ["The project asks for Node 22 or later, and the image has Node 20. --image names another."]],
    ["^20.19.0 || >= 22", []],
    ["<23", []],
  ])("on engines %s notes %j", async (node, notes) => {
    expect((await plan({ ...withManifest({ engines: { node } }), "package-lock.json": "" })).setup.notes).toEqual(
      notes,
    );
  });
});

test("the project is built if its tests import the output, and otherwise only after a missing module", async () => {
  const builds = { ...withManifest({ scripts: { test: "vitest", build: "tsc" } }), ".gitignore": "out\n" };
  const importing = (path: string) => ({ ...builds, "test/a.test.ts": `import "${path}";\n${TEST}` });
  for (const parent of [importing("../out/a.js"), { ...importing("../dist/a.js"), "dist/a.js": "" }]) {
    expect((await plan(parent)).setup.workspace).toEqual({ build: "npm run build" });
  }
  const [first, second] = (await plan(importing("../src/a.js"))).setups;
  expect([first?.workspace, second?.workspace]).toEqual([{}, { build: "npm run build" }]);
  expect(["Cannot find module 'calc'", "expected 1 to be 2"].map((text) => second?.mends?.test(text))).toEqual([
    true,
    false,
  ]);
});

test.each<Edits>([
  { "package-lock.json": json({ packages: { "node_modules/bundler": { engines: { node: "^22.18.0 || >=24" } } } }) },
  { "pnpm-lock.yaml": "packages:\n\n  bundler@1.0.0:\n    resolution: {}\n    engines: {node: '>=22.18.0'}\n" },
])("a build tool that asks for a later Node is named where the build runs: %j", async (lock) => {
  const { setups } = await plan({ ...lock, ...withManifest({ scripts: { test: "vitest", build: "bundler src" } }) });
  expect(setups.slice(0, 2).map(({ notes }) => notes)).toEqual([
    [],
    ["bundler asks for Node 22 or later, and the image has Node 20. --image names another."],
  ]);
});

test("in a workspace, the suite is that of the changed package, and the install is the root's", async () => {
  const member = (name: string) => ({
    [`js/packages/${name}/package.json`]: json({ ...MANIFEST, name, scripts: { test: "jest", build: "tsc" } }),
    [`js/packages/${name}/src/index.ts`]: "1",
    [`js/packages/${name}/src/index.test.ts`]: TEST,
    [`js/packages/${name}/test/fixtures/app/package.json`]: json({ name: "app" }),
  });
  const root = { "js/package.json": '{ "private": true }', "js/pnpm-workspace.yaml": "packages: ['packages/*']" };
  const { suite, setup, setups, leftOut } = await plan(
    { ...root, "js/pnpm-lock.yaml": "lockfileVersion: '9.0'", ...member("one"), ...member("two") },
    { "js/packages/two/src/index.ts": "2", "js/packages/two/CHANGELOG.md": "", "js/packages/two/dist/index.js": "" },
  );
  expect([suite, leftOut.length]).toEqual([["js/packages/two/src/index.test.ts"], 2]);
  expect(setup.tests).toMatchObject({ runner: "jest", command: "cd ./js/packages/two && jest" });
  expect([...setup.buildFiles.keys()].filter((path) => path.endsWith("package.json"))).toEqual(
    ["js", "js/packages/one", "js/packages/two"].map((folder) => `install/${folder}/package.json`),
  );
  expect(setups[1]?.workspace?.build).toBe("cd ./js && pnpm --filter two... run build");
});

test("a commit's own tests are those whose titles it adds", async () => {
  const { project, tests } = await plan({}, { ...FIX, "test/a.test.ts": `${TEST}it.only('can\\'t round', f)` });
  const ids = ["test/a.test.ts", "test/a.test.ts::half::can't round", "half can't round"];
  const others = ["test/a.test.ts::it", "src/a.ts::can't round", "src/a.ts"];
  expect([...ids, ...others].filter(await project.ownTests(tests))).toEqual(ids);
});
