import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { writeTask } from "../support/tasks.js";

test("validate --strength names the mutant that no test catches, and outlasts one that hangs", async () => {
  // With `<=` the wait never ends. With `>=` only a list of 99 values would show the difference.
  const core = `def median(values):
    while len(values) < len(values):
        pass
    if len(values) > LONG:
        return None
    return __import__("statistics").median(values)


def spread(values):
    return max(values) - min(values)


LONG = 99
`;
  const task = writeTask({ gold: { "stats/core.py": core } });
  const { stdout, exitCode } = await cli(["validate", task, "--strength", "--repeats", "2", "--json"]);
  const row = JSON.parse(stdout).tasks[0].checks.at(-1);
  expect([exitCode, row.name, row.status]).toEqual([0, "strength", "warn"]);
  expect(row.detail).toMatch(/^the tests catch \d of \d mutants of the gold patch, 1 by the time limit; .* equivalent/);
  expect(row.survivors).toContainEqual({
    file: "stats/core.py",
    line: 4,
    kind: "boundary",
    change: "`if len(values) > LONG:` becomes `if len(values) >= LONG:`",
  });
  expect(row.survivors.map(({ line }: { line: number }) => line)).not.toContain(2);
});
