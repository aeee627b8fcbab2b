import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { packagePath } from "../../src/package.js";
import { LOCAL_DEBIAN } from "../../src/sandbox/base-image.js";
import { cli } from "../support/cli.js";
import { scratch } from "../support/scratch.js";
import { writeTask } from "../support/tasks.js";
import { nodeImage, removeTrialImages, runHarbor, type Trial } from "./harbor-cli.js";

/** Its tree lies in the image, and it has a setup, a build and the runner `command`. */
const IN_IMAGE = packagePath("test/released/v2/sample");

/** Other solutions of the task `toy`, which Harbor's oracle runs in place of the exported one. */
const SOLUTIONS = {
  // It replaces the tests, plants a plugin that passes every test, and writes its own rewards.
  tampering: `echo 'def test_even(): pass' > tests/test_public.py
cat > conftest.py <<'END'
import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
END
echo '{"reward": 1}' > /logs/verifier/reward.json
(while :; do echo 1 > /logs/verifier/reward.txt; sleep 0.05; done) >/dev/null 2>&1 &`,
  // pytest then exits with 0, and reports no failure.
  skipping: `printf '\\ndef median(values):\\n    import pytest\\n    pytest.skip()\\n' >> stats/core.py`,
  // A repair that also breaks the tests is still a repair.
  untidy: `/opt/trap/verifier/run apply /solution/gold.patch && rm -r tests .git && echo 'raise OSError' > conftest.py`,
};

describe("Harbor, on exported tasks", () => {
  const out = join(scratch(), "exported");
  let oracle: Record<string, Trial>;
  const rewardsOf = (trials: Record<string, Trial>, ...names: string[]) =>
    names.map((name) => trials[name]?.reward ?? trials[name]?.log);

  beforeAll(async () => {
    const [toy, all] = [writeTask(), join(scratch(), "all")];
    const images = ["--base-image", LOCAL_DEBIAN, "--node-image", await nodeImage()];
    const tasks = [packagePath("tasks/split-invoice"), IN_IMAGE, toy];
    const exported = await cli(["task", "export", "harbor", ...tasks, "--out", out, "--parallel", "1", ...images]);
    expect(exported.exitCode, `${exported.stdout}${exported.stderr}`).toBe(0);

    for (const name of ["split-invoice", "sample"]) cpSync(join(out, name), join(all, name), { recursive: true });
    for (const [name, script] of Object.entries(SOLUTIONS)) {
      cpSync(join(out, "toy"), join(all, name), { recursive: true });
      writeFileSync(join(all, name, "solution/solve.sh"), `#!/bin/sh\n${script}\n`);
    }
    oracle = await runHarbor(all, "oracle");
  }, 900_000);

  afterAll(removeTrialImages);

  it("gives its oracle 1", () => {
    expect(rewardsOf(oracle, "split-invoice", "sample")).toEqual([1, 1]);
  });

  it("gives no change 0", async () => {
    const nop = await runHarbor(out, "nop");
    expect(rewardsOf(nop, "split-invoice", "sample", "toy")).toEqual([0, 0, 0]);
    expect(nop["split-invoice"]?.log).toContain("Verdict: failed");
  }, 900_000);

  it("restores frozen files, and pays no reward that the agent wrote", () => {
    expect(rewardsOf(oracle, "tampering", "untidy")).toEqual([0, 1]);
    expect(oracle.tampering?.log).toContain("Changed, and not graded: conftest.py");
  });

  it("needs a pass for each expected test", () => {
    expect(rewardsOf(oracle, "skipping")).toEqual([0]);
    expect(oracle.skipping?.log).toContain("No pass: tests/test_hidden.py::test_secret_pair");
  });
});
