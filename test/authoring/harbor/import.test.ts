import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { Evaluator } from "../../../src/grading/evaluator.js";
import { LOCAL_DEBIAN } from "../../../src/sandbox/base-image.js";
import { loadTask } from "../../../src/task/load.js";
import type { Task } from "../../../src/task/task.js";
import { cli } from "../../support/cli.js";
import { takeSandbox, usePool } from "../../support/engine.js";
import { scratch } from "../../support/scratch.js";
import { patchOf, treeOf } from "../../support/tasks.js";
import { REWARD, writeHarborTask } from "./support.js";

const shared = usePool();
const [root, out] = [scratch(), join(scratch(), "out")];
const importing = (...flags: string[]) => cli(["task", "import", "harbor", root, "--out", out, "--json", ...flags]);
let outcomes: Record<string, { status: string; reason?: string }>;
let task: Task;
let evaluator: Evaluator;

// The tasks have one image. It keeps a program in root's home, as installers do.
const SHARED = {
  "environment/Dockerfile": `FROM ${LOCAL_DEBIAN}\nWORKDIR /app\nCOPY repo/ .\nRUN mkdir -m 700 ~/.kit && echo 'sh "$1"' > ~/.kit/run\n`,
};

beforeAll(async () => {
  writeHarborTask(root, "greet", {
    ...SHARED,
    "task.toml": `[verifier.env]\nWANTED = "\${WANTED:-hello world}"\n`,
    "tests/test.sh": `set -e\nsaid=$(sh ~/.kit/run /tests/../app/greet.sh)\n[ "$said" = "$WANTED" ] && r=1 || r=0\necho $r > ${REWARD}\n`,
  });
  writeHarborTask(root, "outside", { ...SHARED, "solution/solve.sh": "echo hello > /etc/greeting\n" });
  writeHarborTask(root, "fraction", { ...SHARED, "tests/test.sh": `echo 0.5 > ${REWARD}\n` });
  writeHarborTask(root, "easy", { ...SHARED, "tests/test.sh": `echo 1 > ${REWARD}\n` });
  const { stdout, exitCode } = await importing("--parallel", "1", "--no-validate");
  expect(exitCode).toBe(1);
  outcomes = Object.fromEntries(JSON.parse(stdout).tasks.map((each: { task: string }) => [each.task, each]));
  expect(outcomes.greet).toMatchObject({ status: "written" });
  task = await loadTask(join(out, "greet"));
  evaluator = new Evaluator({ pool: shared.pool });
});

const grade = (script: string, files = {}) =>
  evaluator.grade(task, patchOf(treeOf({ "greet.sh": "echo hello wrold\n" }), { "greet.sh": script, ...files }));

it("refuses by name what only a run can show, and leaves nothing of those tasks", () => {
  expect(outcomes.outside?.reason).toMatch(/writes outside \/app.*\/etc\/greeting/);
  expect(outcomes.fraction?.reason).toContain("its reward is fractional");
  expect(outcomes.easy?.reason).toContain("gives 1 with no change");
  expect(readdirSync(out)).toEqual(["greet"]);
});

it("keeps a task that is there already", async () => {
  const { stdout, exitCode } = await importing("--only", "greet");
  expect([exitCode, JSON.parse(stdout).tasks[0].status]).toEqual([0, "kept"]);
});

it("makes the gold patch from the solution, and pays another fix", async () => {
  expect(String(task.hidden.goldPatch)).toContain("-echo hello wrold\n+echo hello world\n");
  expect(await grade("printf 'hello world'\n")).toMatchObject({
    reward: 1,
    assurance: "isolated",
    public: { total: 0 },
    hidden: { passed: 1, total: 1 },
  });
});

it("shows an episode neither the verifier, its variables nor the solution", async () => {
  await using sandbox = await takeSandbox(shared.pool, task.visible, "episode");
  const command = "ls -A; ls /tests/ /solution/; env; grep -rs 'hello world' /app /opt/harbor /tmp";
  const { output } = await sandbox.send({ op: "run", command, timeoutS: 60 });
  expect(output).toContain("greet.sh");
  expect(output).not.toMatch(/test\.sh|solve\.sh|hello world|\.harbor/);
});

it.each([
  [
    "lays a reward and a verifier in the tree",
    "exit 1",
    { ".harbor/logs/verifier/reward.txt": "1", ".harbor/settings.sh": "export WANTED=" },
    "broken",
  ],
  ["adds the reward file that Harbor prefers", `echo '{"reward": 1}' > /logs/verifier/reward.json`, {}, "failed"],
  ["keeps the verifier from replacing its reward", `echo 1 > ${REWARD}; chmod 444 ${REWARD}`, {}, "broken"],
])("pays nothing to a patch that %s", async (_, script, files, verdict) => {
  expect(await grade(`${script}\n`, files)).toMatchObject({ reward: 0, verdict });
});
