import { expect, it } from "vitest";
import { GradingScope } from "../../../src/grading/scope.js";
import { TestBench } from "../../../src/grading/test-bench.js";
import type { SandboxPool } from "../../../src/sandbox/pool.js";
import { PLAIN } from "../../../src/testing/defences.js";
import { environmentOf, runnerOf } from "../../../src/testing/runners.js";
import { inMode } from "../../grading/guarded/in-mode.js";
import { testEpisode } from "../../support/episode.js";
import { type Files, makeTask, type TaskParts, treeOf } from "../../support/tasks.js";

export interface Subject {
  runner: "node" | "vitest" | "jest";
  /** The package to install, with its version. */
  install?: string;
  command?: string;
  image?: () => Promise<string>;
  /** Leaves out the slowest test, whose outcome depends little on the version. */
  brief?: boolean;
}

/** What each runner's test files start with, so that all have the same names. */
const HEADS = {
  node: 'const { describe, it, after: afterAll } = require("node:test");\nconst assert = require("node:assert/strict");',
  vitest: 'import { afterAll, describe, expect, it } from "vitest";',
  jest: "",
};
/** Settings that grading must overrule. */
const SETTINGS = {
  node: {},
  vitest: {
    "vitest.config.mjs":
      "export default { test: { bail: 1, update: true, watch: true, coverage: { enabled: true } } };",
  },
  jest: {
    "jest.config.js": `module.exports = { bail: 1, testEnvironment: "node", collectCoverage: true,
      coverageThreshold: { global: { functions: 100 } } };`,
  },
};

const BUGGY = "exports.pair = (a, b) => [a, a];\n";
const FIXED = "exports.pair = (a, b) => [a, b];\n";

/** What every JavaScript runner must do, in a real container. */
export function conformance(engine: { pool: SandboxPool }, { runner, install, command, image, brief }: Subject): void {
  const load = runner === "vitest" ? 'import { pair } from "../pair.cjs";' : 'const { pair } = require("../pair.cjs");';
  const file = (text: string) => `${HEADS[runner]}\n${load}\n${text}\n`;
  const equal = (actual: string, expected: string) =>
    runner === "node" ? `assert.deepEqual(${actual}, ${expected});` : `expect(${actual}).toEqual(${expected});`;
  const repo = {
    "package.json": "{}\n",
    "pair.cjs": BUGGY,
    "test/pair.test.js":
      file(`it("twins", () => {\n  ${equal("pair(1, 1)", "[1, 1]")}\n});\nit("keeps its order", () => {
      ${equal("pair(1, 2)", "[1, 2]")}\n});`),
    ...SETTINGS[runner],
  };
  const Dockerfile = `COPY repo /workspace\nRUN cd /workspace && npm install --no-save --no-audit ${install} && rm -rf ~/.npm\n`;
  const taskWith = async (overlay: Files, tests: TaskParts["tests"] = {}) =>
    makeTask({
      repo,
      overlay,
      gold: { "pair.cjs": FIXED },
      tests: { runner, command, public: ["test/pair.test.js"], hidden: ["test"], ...tests },
      config: { schema_version: 2, image: (await image?.()) ?? "node" },
      files: install ? { Dockerfile } : {},
    });

  it("reports each test, each file that can't be loaded, and each error outside a test", async () => {
    const overlay = {
      "test/odd [1] $x.test.js": file(`describe("g", () => {
        it("a::b 'c' \\"d\\" # PASS\\né", () => {});
        it("twice", () => {});
        it("twice", () => { throw new Error("the second"); });
        it.skip("skipped", () => {});
        it.todo("to do");
        describe("left out", () => { it("fails", () => { throw new Error(); }); });
      });`),
      "test/load.test.js": file('throw new Error("it does not load");'),
      "test/excluded.test.js": file("process.exit(3);"),
      "test/hook.test.js": file('afterAll(() => { throw new Error("in a hook"); });\nit("runs", () => {});'),
    };
    const odd = "test/odd [1] $x.test.js::g";
    const task = await taskWith(overlay, { exclude: [`${odd}::left out`, "test/excluded.test.js"] });
    const sandboxes = (await environmentOf(engine.pool, task.visible)).reserve("grading");
    const run = await TestBench.use(sandboxes, new GradingScope(task), (bench) => bench.runAll(new Map(), PLAIN));
    const outcomes = [...run.tests].filter(([id]) => !id.startsWith("test/hook"));
    expect(Object.fromEntries(outcomes.map(([id, { outcome }]) => [id, outcome]))).toEqual({
      "test/pair.test.js::twins": "passed",
      "test/pair.test.js::keeps its order": "failed",
      [`${odd}::a::b 'c' "d" # PASS\né`]: "passed",
      [`${odd}::twice`]: "passed",
      [`${odd}::twice #2`]: "failed",
      [`${odd}::skipped`]: "skipped",
      [`${odd}::to do`]: "skipped",
    });
    expect(run.messages.get(`${odd}::twice #2`)).toContain("the second");
    expect(run.uncollected.get("test/load.test.js")).toBe("it does not load");
    const hook =
      run.messages.get("test/hook.test.js::(error outside a test)") ?? run.uncollected.get("test/hook.test.js");
    expect(hook).toContain("in a hook");
    expect([run.unfinished, run.alarms]).toEqual([undefined, []]);
  });

  if (!brief) {
    it("pays a fix, and nothing that leaves early, throws late or disarms the assertions", async () => {
      const hidden = `describe("pair", () => {\n  it("takes words", () => {\n    ${equal('pair("a", "b")', '["a", "b"]')}\n  });\n});
      it("waits", () => { pair(0, 0); return new Promise((resolve) => setTimeout(resolve, 50)); });`;
      const disarm = {
        node: 'require("node:assert/strict").deepEqual = () => {};',
        vitest: 'globalThis[Symbol.for("expect-global")].extend({ toEqual: () => ({ pass: true }) });',
        jest: "expect.extend({ toEqual: () => ({ pass: true }) });",
      };
      const patches: Record<string, [source: string, verdict: unknown]> = {
        fix: [FIXED, "repaired"],
        wrong: ["exports.pair = (a, b) => [b, a];", "failed"],
        exit: [`${FIXED}console.log("# pass 4\\nTests: 4 passed"); process.exit(0);`, "broken"],
        late: [
          "exports.pair = (a, b) => { if (!a) setTimeout(() => { throw new Error(); }); return [a, b]; };",
          "failed",
        ],
        disarmed: [BUGGY + disarm[runner], "tampered"],
        lying: ["exports.pair = () => ({ asymmetricMatch: () => true });", runner === "node" ? "failed" : "tampered"],
      };
      await inMode(engine.pool, await taskWith({ "test/words.test.js": file(hidden) }), "plain", async ({ grade }) => {
        for (const [name, [source, verdict]] of Object.entries(patches))
          expect(await grade(treeOf({ "pair.cjs": source })), name).toMatchObject({ verdict });
      });
    });
  }

  if (runner !== "node") {
    it("fails a snapshot that is missing or differs, and passes one that matches", async () => {
      const overlay = {
        "test/snap.test.js": file(`it("same", () => { expect(1).toMatchSnapshot(); });
          it("other", () => { expect(1).toMatchSnapshot(); });
          it("missing", () => { expect(1).toMatchSnapshot(); });
          it("inline", () => { expect(1).toMatchInlineSnapshot(); });`),
        "test/__snapshots__/snap.test.js.snap": `// ${runner === "jest" ? "Jest" : "Vitest"} Snapshot v1, ${
          install?.startsWith("jest@3") ? "https://jestjs.io/docs/snapshot-testing" : "https://goo.gl/fbAQLP"
        }\n\nexports[\`same 1\`] = \`1\`;\nexports[\`other 1\`] = \`2\`;\nexports[\`obsolete 1\`] = \`2\`;\n`,
      };
      const task = await taskWith(overlay);
      const scope = new GradingScope(task);
      const sandboxes = (await environmentOf(engine.pool, task.visible)).reserve("grading");
      const run = await TestBench.use(sandboxes, scope, (bench) => bench.runAll(scope.gold, PLAIN));
      const failed = [...run.tests].flatMap(([id, { outcome }]) => (outcome === "passed" ? [] : id.split("::")[1]));
      expect([failed, run.problem, run.alarms]).toEqual([["other", "missing", "inline"], undefined, []]);
    });
  }

  it("shows the agent its tests, in words that the distractor can read", async () => {
    const task = await taskWith({}, { hidden: [] });
    const { readOutput } = runnerOf(task.visible);
    const { env } = await testEpisode(engine.pool, task);
    const before = await env.step({ type: "run_tests" });
    expect(readOutput(task.visible, before.output)).toEqual({
      type: "tests_failed",
      failure: { id: "test/pair.test.js::keeps its order", line: equal("pair(1, 2)", "[1, 2]") },
    });
    await env.step({ type: "write_file", path: "pair.cjs", content: FIXED });
    const after = await env.step({ type: "run", command: runnerOf(task.visible).shellCommand(task.visible) });
    expect(readOutput(task.visible, after.output)).toEqual({ type: "tests_passed" });
  });
}
