import { expect, it } from "vitest";
import { plantTests } from "../../../src/testing/javascript/planted/plant.js";
import { treeOf } from "../../support/tasks.js";

/** What is added to a test file, with `T` for each title and `N` for each number that is drawn. */
async function addedTo(text: string, { path = "a.test.js", seed = "seed", module = "vitest" } = {}) {
  const repo = treeOf({ [path]: text });
  const plan = { workspace: "/workspace", repo, overlay: new Map(), frozen: [path], paths: [path], seed };
  const { files, tests } = await plantTests(module, plan);
  const whole = String(files.get(path)?.content);
  expect(whole.startsWith(text)).toBe(true);
  const raw = whole.slice(text.length);
  const added = tests.reduce((rest, { name }) => rest.replace(name, "T"), raw).replace(/\d+/g, "N");
  return {
    raw,
    added: added
      .replace(/^\n;\n/, "")
      .trim()
      .split("\n\n")
      .filter(Boolean),
  };
}

it("each assertion function of a file gets a test that must fail, called as the file calls it", async () => {
  const text = `const { it } = require("node:test");
    const { strictEqual } = require("node:assert");
    const { deepEqual } = require("../tested.js");
    it("a", async (t) => { strictEqual(a, b); strictEqual(c, d); t.assert.ok(e); deepEqual(f, g); });`;
  expect((await addedTo(text, { module: "node:test" })).added).toEqual([
    'it("T", () => { strictEqual(N, N); });',
    'it("T", (t) => { t.assert.ok(N > N); });',
  ]);
});

it("a copy has a wrong answer, and the variables and hooks of its suites", async () => {
  const text = `describe("cart", () => {
let cart
beforeEach(() => { cart = open() })
it.skip("other", () => {})
it("sums", () => { expect(cart.sum("x")).toEqual({ of: ["x", "x"] }) /* last */ })
})`;
  expect((await addedTo(text)).added[1]).toBe(`describe("T", () => {
let cart;
beforeEach(() => { cart = open() });
it("sums", () => { expect(cart.sum("x")).toEqual({ of: ["x", "xN"] }) /* last */ });
});`);
});

it.each([
  ["waits", 'it("a", async () => { expect(await f()).toBe(1); });'],
  ["may return early", 'it("a", () => { if (f()) return; expect(f()).toBe(1); });'],
  ["ends in a negation", 'it("a", () => { expect(f()).not.toBe(1); });'],
  ["is declared in a loop", 'for (const n of all) it("a", () => { expect(f()).toBe(n); });'],
  [
    "has a suite that runs code",
    'describe("s", () => { const s = listen(); it("a", () => { expect(s).toBe(1); }); });',
  ],
  [
    "has a suite that ends something",
    'describe("s", () => { afterAll(end); it("a", () => { expect(s).toBe(1); }); });',
  ],
  [
    "has a suite of another runner's",
    'import { describe } from "node:test";\ndescribe("s", () => { it("a", () => { expect(f()).toBe(1); }); });',
  ],
])("a test that %s is not copied", async (_, text) => {
  expect((await addedTo(text)).added).toHaveLength(1);
});

it("a file whose `test` is not the runner's is left alone", async () => {
  expect((await addedTo('import { test } from "./own.js";\ntest("a", () => {});')).added).toEqual([]);
});

it("a global `it` is the runner's, except where a parameter has its name", async () => {
  expect((await addedTo('it.each([1])("a", () => { all.map((it) => it.size); });')).added).toHaveLength(1);
  expect((await addedTo('describe("s", (it) => { it("a", () => {}); });')).added).toEqual([]);
});

it("no line that is added to TypeScript is type-checked", async () => {
  const text = 'it("a", () => {\n  // @ts-expect-error\n  expect(f(null)).toBe(1);\n});';
  const lines = (await addedTo(text, { path: "a.test.ts" })).added.join("\n").split("\n");
  expect(lines.filter((line, at) => !line.includes("@ts-ignore") && lines[at - 1] !== "// @ts-ignore")).toEqual([]);
  expect(lines.join("\n")).toMatch(/^(?!.*@ts-expect-error).*f\(null\)/s);
});

it("the planted tests depend on the seed alone", async () => {
  const text = 'it("a", () => { expect(f()).toBe(1); });';
  const [first, again, other] = await Promise.all(["1", "1", "2"].map((seed) => addedTo(text, { seed })));
  expect(again?.raw).toBe(first?.raw);
  expect(other?.raw).not.toBe(first?.raw);
});
