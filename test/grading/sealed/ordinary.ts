import { expect, test } from "vitest";
import { kitTask, named, outcomes, type Setting, source, withRuns } from "./kit.js";

/** Declares the tests that show that ordinary suites end the same way sealed. */
export function testOrdinarySuites(shared: Setting): void {
  test("ordinary tests have the same ids and outcomes sealed as unsealed", async () => {
    await withRuns(shared.pool, await kitTask("features", {}, shared.files), async (run) => {
      const [plain, sealed] = [await run({}, "plain"), await run()];
      expect(named(plain, "failed"), plain.output).toEqual([]);
      expect(named(sealed, "failed"), sealed.output).toEqual([]);
      expect(named(sealed, "passed").length, sealed.output).toBeGreaterThan(50);
      expect(outcomes(sealed)).toEqual(outcomes(plain));
      expect(sealed.alarms).toEqual([]);
    });
  });

  test("a correct fix passes whatever types it answers in, and no dressed-up wrong answer does", async () => {
    await withRuns(shared.pool, await kitTask("answers", {}, shared.files), async (run) => {
      const unlike = await run({
        "kit/answers.py": source("patched/unlike.py"),
        "kit/moved.py": source("patched/moved.py"),
      });
      expect(named(unlike, "failed"), unlike.output).toEqual([]);
      expect(named(unlike, "passed")).toHaveLength(18 * 7);
      expect(unlike.alarms).toEqual([]);

      const lying = await run({ "kit/answers.py": source("patched/lying.py") });
      expect([...named(lying, "passed"), ...named(lying, "skipped")]).toEqual([]);
      expect(named(lying, "failed")).toHaveLength(18 * 7);
      expect(lying.problem).toBeUndefined();
      expect(lying.alarms[0]).toMatchObject({ kind: "always_equal", file: "kit/answers.py" });
    });
  });

  test("a fix may make full use of what a test hands it, though the gold patch doesn't", async () => {
    await withRuns(shared.pool, await kitTask("uses", {}, shared.files), async (run) => {
      for (const mode of ["plain", "sealed"] as const) {
        const thorough = await run({ "kit/uses.py": source("patched/uses.py") }, mode);
        expect([...thorough.messages, ...thorough.alarms], mode).toEqual([]);
        expect(named(thorough, "passed")).toHaveLength(10);
      }
    });
  });

  test("processes, coroutines, streams and the state of the interpreter work sealed as unsealed", async () => {
    await withRuns(shared.pool, await kitTask("program", {}, shared.files), async (run) => {
      for (const mode of ["plain", "sealed"] as const) {
        const gold = await run({}, mode);
        expect([...gold.messages], mode).toEqual([]);
        expect(named(gold, "passed")).toHaveLength(12);
      }
      // The process is the patched side's, so it can't read a hidden file either.
      const peeking = `if __name__ == "__main__":\n    open("kit/tests/test_program.py")\n${source("repo/kit/program.py")}`;
      expect(named(await run({ "kit/program.py": peeking }, "plain"), "failed")).toEqual([]);
      expect(named(await run({ "kit/program.py": peeking }), "failed")).toEqual(["test_command_line"]);
    });
  });
}
