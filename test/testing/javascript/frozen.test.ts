import { expect, it } from "vitest";
import { GradingScope } from "../../../src/grading/scope.js";
import { type Files, makeTask, treeOf } from "../../support/tasks.js";

const MANIFEST = { name: "shop", exports: "./src/index.ts", jest: { setupFiles: ["<rootDir>/tools/globals"] } };
const REPO: Files = {
  "package.json": JSON.stringify(MANIFEST),
  "vitest.config.ts": `export default {
    resolve: { alias: { shop: "./src/index.ts" } },
    test: { setupFiles: [
      "./tools/prepare.ts",
    ], globalSetup: resolve(__dirname, "tools/start.ts"), coverage: { include: ["src/tax.ts"] } },
  };`,
  "tools/globals.js": "",
  "tools/prepare.ts": 'import "../src/polyfill";\nimport "./matchers";',
  "tools/matchers/index.ts": "",
  "tools/matchers.ts": "",
  "tools/start.ts": "",
  "tools/loader.mjs": "",
  "src/index.ts": 'export * from "./cart.js";\nexport * from "./ab-test.js";',
  "src/cart.ts": "buggy",
  "src/ab-test.ts": "",
  "src/tax.ts": "",
  "src/polyfill.ts": "",
  "src/checks.ts": 'import { expect } from "vitest";',
  "src/cart.test.ts": 'import "./checks";\nimport "./ab-test";\nimport "./tax";',
  "lib/money.ts": "",
  "lib/money.spec.ts": "",
};

async function scopeOf(repo: Files = REPO): Promise<GradingScope> {
  const tests = { runner: "vitest", command: "node --import ./tools/loader.mjs x", public: ["src", "lib"] };
  const gold = { "src/cart.ts": "fixed" };
  return new GradingScope(await makeTask({ repo, gold, overlay: {}, tests, config: { schema_version: 2 } }));
}

it("freezes tests, their helpers and whatever sets up the runner, and no source", async () => {
  const { isFrozen } = await scopeOf();
  const frozen = [
    ...["src/cart.test.ts", "lib/money.spec.ts", "src/new.test.tsx", "src/__tests__/a.js", "src/checks.ts"],
    ...["src/__snapshots__/cart.test.ts.snap", "src/a.test.js.snapshot", "__mocks__/fs.js", "src/__mocks__/tax.ts"],
    ...["tools/globals.js", "tools/prepare.ts", "tools/matchers.ts", "tools/start.ts", "tools/loader.mjs"],
    ...["package.json", "src/package.json", "pnpm-lock.yaml", ".npmrc", "node_modules", "src/node_modules/a/index.js"],
    ...["vitest.workspace.json", "vite.config.mjs", "jest.config.cjs", "src/.babelrc", "src/tsconfig.json"],
    ...["postcss.config.js", "src/checks.js", "tools/prepare.mjs"],
  ];
  const source = ["src/index.ts", "src/ab-test.ts", "src/tax.ts", "src/polyfill.ts", "lib/money.ts", "src/config.ts"];
  expect(frozen.filter((path) => !isFrozen(path))).toEqual([]);
  expect(source.filter(isFrozen)).toEqual([]);
});

it("grades a new file that is named like a test only if the patch's source imports it", async () => {
  const patch = treeOf({ "src/cart.ts": 'import "./hit.test.js";', "src/hit.test.ts": "", "src/own.test.ts": "" });
  expect([...(await scopeOf()).graded(patch).keys()]).toEqual(["src/cart.ts", "src/hit.test.ts"]);
});

it("takes a package's entry points from a patch, and its other fields from the task", async () => {
  const graded = async (before: object, after: string) => {
    const scope = await scopeOf({ ...REPO, "package.json": JSON.stringify(before) });
    const file = scope.graded(treeOf({ "package.json": after })).get("package.json");
    return file && JSON.parse(String(file.content));
  };
  const changed = { name: "vitest", main: "./src/cart.ts", imports: { "#a": "./src/tax.ts" }, jest: {} };
  const { main, imports } = changed;
  expect(await graded(MANIFEST, `\ufeff${JSON.stringify(changed)}`)).toEqual({
    ...MANIFEST,
    exports: undefined,
    main,
    imports,
  });
  expect(await graded(MANIFEST, JSON.stringify({ ...MANIFEST, jest: {} }))).toBeUndefined();
  expect(await graded(MANIFEST, "{")).toBeUndefined();
  expect(await graded({ imports: { "#a": "./test/a.js" } }, JSON.stringify({ imports }))).toBeUndefined();
});
