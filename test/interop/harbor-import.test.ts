import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { baseImage, LOCAL_DEBIAN } from "../../src/sandbox/base-image.js";
import { REWARD, writeHarborTask } from "../authoring/harbor/support.js";
import { execAgent } from "../support/agents.js";
import { cli } from "../support/cli.js";
import { usePool } from "../support/engine.js";
import { readJsonFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { BUGGY, FIXED } from "../support/tasks.js";

const shared = usePool();

const OLDER_TESTS = `from stats import median, spread


def test_the_median_of_an_odd_count():
    assert median([3, 1, 2]) == 2
    assert median([30, 10, 20, 50, 40]) == 30


def test_the_spread_of_two_values():
    assert spread([1, 5]) == 4
    assert spread([50, 10]) == 40
`;

it("imports a task whose verifier installs its tools, validates it, and plays it with advice", async () => {
  const { reference } = await baseImage(shared.pool.backend.images, "python");
  const [out, results] = [scratch(), scratch()];
  const source = writeHarborTask(scratch(), "median", {
    "environment/Dockerfile": `FROM ${reference}\nENV SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt\nWORKDIR /app\nCOPY repo/ .\n`,
    "environment/repo/stats.py": BUGGY,
    "environment/repo/checks/test_stats.py": OLDER_TESTS,
    "solution/stats.py": FIXED,
    "solution/solve.sh": "#!/bin/sh\ncp /solution/stats.py .\n",
    "tests/test_stats.py": `${OLDER_TESTS}\n\ndef test_even():\n    assert median([10, 20]) == 15\n`,
    "tests/test.sh": `#!/bin/bash
pip install uv==0.9.7
cp /tests/test_stats.py checks/
PYTHONPATH=. uvx --with pytest==8.4.1 pytest checks
echo $(($? == 0)) > ${REWARD}
`,
  });
  const imported = await cli(["task", "import", "harbor", source, "--out", out]);
  expect(imported.stdout).toContain("median: written");

  // The task has no public tests, so advice is about the files that the agent has opened.
  const agent = execAgent('await step({ type: "read_file", path: "stats.py" });\nawait step({ type: "submit" });');
  await cli(["run", "--tasks", out, "--agent", agent, "--out", results]);
  const [episode = ""] = readdirSync(join(results, "episodes"));
  const read = (name: string) => readJsonFile(results, "episodes", episode, name);
  expect(read("evaluation.json").verdict).toBe("failed");
  const steps: { extra?: { messages: object[] } }[] = read("trajectory.json").steps;
  expect(steps.flatMap(({ extra }) => extra?.messages ?? [])).not.toEqual([]);
});

it("imports a task whose work is in another folder, and whose verifier tests what a build makes of it", async () => {
  const source = writeHarborTask(scratch(), "built", {
    "environment/Dockerfile": `FROM ${LOCAL_DEBIAN}\nCOPY repo/ /app\nRUN cd /app && echo out.sh > .gitignore && cp greet.sh out.sh\n`,
    "solution/solve.sh": "#!/bin/sh\nsed -i s/wrold/world/ app/greet.sh\n",
    "tests/test.sh": `#!/bin/bash\nsh app/out.sh | grep -c world > ${REWARD}\n`,
  });
  const run = (...flags: string[]) =>
    cli(["task", "import", "harbor", source, "--out", scratch(), "--no-validate", ...flags]);
  expect((await run()).stdout).toContain("built: refused");
  expect((await run("--workspace", "/app")).stdout).toContain("built: refused");
  expect((await run("--workspace", "/app", "--build", "cp greet.sh out.sh")).stdout).toContain("built: written");
});
