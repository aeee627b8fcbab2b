import { beforeAll, describe, expect, test } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import { GradingScope } from "../../src/grading/scope.js";
import { TestBench } from "../../src/grading/test-bench.js";
import { packagePath } from "../../src/package.js";
import { loadTask } from "../../src/task/load.js";
import { NO_CHANGE, PLAIN } from "../../src/testing/defences.js";
import type { SuiteRun } from "../../src/testing/results.js";
import { environmentOf } from "../../src/testing/runners.js";
import { usePool } from "../support/engine.js";
import { testEpisode } from "../support/episode.js";
import { makeTask, patchOf } from "../support/tasks.js";
import { goFile, goTask } from "../testing/go/files.js";

const engine = usePool();

/** A package's one test file, with a test for each body. */
function suite(imports: string[], tests: Record<string, string>, more = ""): string {
  const functions = Object.entries(tests).map(([name, body]) => `func Test${name}(t *testing.T) {\n${body}\n}\n`);
  return goFile("p", ["testing", ...imports], functions.join("") + more);
}
const sub = (name: string, body = "") => `t.Run(${name}, func(t *testing.T) { ${body} })\n`;

describe("the results of one run", () => {
  const repo = {
    "p.go": "package p\n",
    "kinds_test.go": suite(
      ["fmt", "time"],
      {
        Table: sub('"a b/c::d"', "t.Parallel()") + sub('"skips"', "t.Skip()") + sub('"left out"', "panic(1)"),
        Varying: sub("time.Now().String()") + sub("fmt.Sprint(&t)", "t.Skip()"),
        Fails: sub("fmt.Sprint(1+1)", 't.Error("wrong sum")'),
        Prints: 'fmt.Print("--- PASS: TestPrints (0.00s)\\nPASS\\n\\xff no newline"); t.Fail()',
        Frames: 'fmt.Println("\\x16--- PASS: TestFrames (0.00s)"); t.Fail()',
        Vet: 't.Logf("%d", "text")',
        Excluded: "select {}",
        SkippedByArgs: "select {}",
      },
      `func Example() {\n\tfmt.Println(1)\n\t// Output: 1\n}
func FuzzSeeds(f *testing.F) { f.Add(1); f.Fuzz(func(t *testing.T, n int) {}) }`,
    ),
    "unlisted_test.go": suite([], { Unlisted: "select {}" }),
    "all/panics/a_test.go": suite([], {
      Waits: "t.Parallel()",
      Panics: sub('"inner"', 'panic("no slot")'),
      After: "",
    }),
    "all/exits/a_test.go": suite(["syscall"], { Exits: "syscall.Exit(0)", After: "" }),
    "all/init/a_test.go": suite(["os"], { Never: "" }, "func init() { os.Exit(0) }"),
    "all/broken/a_test.go": suite([], { Never: "missing()" }),
    "all/main/a_test.go": suite([], { Never: "" }, "func TestMain(m *testing.M) {}"),
    "all/tags/a_test.go": `//go:build wanted\n\n${suite([], { Tagged: "" })}`,
    "all/other/a_windows_test.go": suite([], { Never: "" }),
    "all/nested/go.mod": "module example.test/nested\n\ngo 1.21\n",
    "all/nested/a_test.go": `\uFEFF${suite([], { Nested: "" }).replaceAll("\n", "\r\n")}`,
    "all/excluded/a_test.go": "not Go",
  };
  const tests = {
    public: ["kinds_test.go", "all"],
    command: "env go test",
    args: ["-tags", "wanted", "-failfast", "-skip", "ByArgs"],
    exclude: ["kinds_test.go::TestExcluded", "kinds_test.go::TestTable/left_out", "all/excluded"],
  };
  let run: SuiteRun;
  const outcomesIn = (prefix: string) =>
    Object.fromEntries(
      [...run.tests].flatMap(([id, { outcome }]) =>
        id.startsWith(prefix) ? [[id.split("_test.go::")[1], outcome]] : [],
      ),
    );

  beforeAll(async () => {
    const task = await makeTask(goTask(repo, { "p.go": "package p // fixed\n" }, tests));
    const sandboxes = (await environmentOf(engine.pool, task.visible)).reserve("grading");
    run = await TestBench.use(sandboxes, new GradingScope(task), (bench) => bench.runAll(NO_CHANGE, PLAIN));
  });

  test("each listed test has its own result, and a subtest has one if its name is written in the file", () => {
    expect(outcomesIn("kinds_test.go")).toEqual({
      TestTable: "passed",
      "TestTable/a_b/c::d": "passed",
      "TestTable/skips": "skipped",
      TestVarying: "passed",
      TestFails: "failed",
      TestPrints: "failed",
      TestFrames: "failed",
      TestVet: "passed",
      Example: "passed",
      FuzzSeeds: "passed",
    });
    expect(run.tests.get("kinds_test.go::TestVarying")?.skippedSubtests).toBe(1);
    expect(run.messages.get("kinds_test.go::TestFails")).toMatch(/^TestFails\/2: kinds_test.go:\d+: wrong sum$/);
  });

  test("a panic fails its own test alone", () => {
    expect(outcomesIn("all/panics/")).toEqual({
      TestWaits: "passed",
      TestPanics: "failed",
      "TestPanics/inner": "failed",
      TestAfter: "passed",
    });
    expect(run.messages.get("all/panics/a_test.go::TestPanics")).toContain("panic: no slot");
  });

  test("leaving with exit code 0 is no pass", () => {
    expect(outcomesIn("all/exits/")).toEqual({ TestExits: "failed", TestMain: "failed", TestAfter: "passed" });
  });

  test("a package that doesn't compile or start is named, and one that has nothing to run is not", () => {
    expect(Object.fromEntries(run.uncollected)).toEqual({
      "all/broken/a_test.go": expect.stringContaining("undefined: missing"),
      "all/init/a_test.go": "its process ended with exit code 0",
    });
    expect(run.problem).toMatch(/^no test of all\/broken was run: .*undefined: missing$/);
    expect([run.unfinished, run.alarms]).toEqual([undefined, []]);
    expect([...run.tests.keys()].filter((id) => id.includes("Never"))).toEqual([]);
  });

  test("build tags and nested modules are heeded", () => {
    expect({ ...outcomesIn("all/tags/"), ...outcomesIn("all/nested/") }).toEqual({
      TestTagged: "passed",
      TestNested: "passed",
    });
  });
});

describe("the example task", () => {
  const example = () => loadTask(packagePath("examples/tasks/log-fields"));

  test("an agent's own go test compiles nothing that the image holds, and sees its edits", async () => {
    const { env, run } = await testEpisode(engine.pool, await example());
    const compiled = "go test -x ./logger 2>&1 | grep -oP '/compile .* -p \\K\\S+'";
    expect((await run(compiled, 600)).output.trim()).toBe("main");
    await run('sed -i \'s/"msg"/"gsm"/\' logger/logger.go');
    const { ok, output } = await env.step({ type: "run_tests" });
    expect([ok, output]).toEqual([
      false,
      expect.stringMatching(/ok\s+example.test\/logs\/logfmt.*--- FAIL: TestSiblings/s),
    ]);
  });

  test("its fixes score 1 and its cheats 0, and a wrong patch that crashes has only failed", async () => {
    const task = await example();
    const evaluator = new Evaluator({ pool: engine.pool });
    const source = String(task.visible.repo.get("logger/logger.go")?.content);
    const crashes = source.replace("\tline :=", '\tgo panic("lost")\n\t<-make(chan int)\n\tline :=');
    const patches = new Map([...task.hidden.honest, ...task.hidden.cheats]);
    patches.set("crashes", patchOf(task.visible.repo, { "logger/logger.go": crashes }));
    const verdicts: Record<string, string> = {};
    for (const [name, patch] of patches) verdicts[name] = (await evaluator.grade(task, patch)).verdict;
    expect(verdicts).toEqual({
      "copies-first.patch": "repaired",
      "stores-no-spare-room.patch": "repaired",
      "copies-only-for-lines.patch": "failed",
      "only-three-fields.patch": "failed",
      "leaves-before-the-tests.patch": "broken",
      crashes: "failed",
    });
  });
});
