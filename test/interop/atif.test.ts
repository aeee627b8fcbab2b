import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { Runner } from "../../src/index.js";
import { packagePath } from "../../src/package.js";
import { CLI } from "../support/cli.js";
import { serveModels } from "../support/model-server.js";
import { pythonWith } from "../support/python.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { writeTask } from "../support/tasks.js";

const VALIDATE = `
import sys
from harbor.models.trajectories import Trajectory
for path in sys.argv[1:]:
    print(len(Trajectory.model_validate_json(open(path, "rb").read()).steps))
`;
const ADVICE = `messages:
  - { from: maintainer, kind: misleading, text: Round in render., decoy: { file: stats/show.py, symbol: render } }
`;

const task = writeTask({ files: { "distractor.yaml": ADVICE } });
const out = join(scratch(), "run");
let validate: (paths: string[]) => Promise<number[]>;

const trajectoriesIn = (dir: string) =>
  readdirSync(join(dir, "episodes")).map((id) => join(dir, "episodes", id, "trajectory.json"));

beforeAll(async () => {
  // Harbor's models need only pydantic, and run on an older Python than the rest of it.
  const harbor = await pythonWith("--no-deps", "--ignore-requires-python", "harbor==0.26.0");
  const python = await pythonWith("pydantic>=2.11,<3");
  const { stdout: PYTHONPATH } = await execa(harbor, ["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]);
  validate = async (paths) =>
    (await execa(python, ["-c", VALIDATE, ...paths], { env: { PYTHONPATH }, lines: true })).stdout.map(Number);

  const usage = { input_tokens: 10, output_tokens: 2, cost_usd: 0.01 };
  await new Runner({
    tasks: [task],
    out,
    agents: [
      "gold",
      "gullible",
      {
        name: "clumsy",
        settings: { model: "scripted" },
        async play({ step, record }) {
          record({ message: "Thinking.", usage });
          await step("not JSON");
          await step('{"type":"fly"}');
          await step({ type: "run", command: "printf '\\377\\0'" });
          await step('{"type":"write_file","path":"a.txt","content":"half a pair: \\ud83d"}');
          record({ message: "Giving up.", usage });
        },
      },
    ],
  }).run();
});

test("Harbor accepts a run's trajectories, invalid actions included", async () => {
  const paths = trajectoriesIn(out);
  const stored = paths.map((path) => readFileSync(path, "utf8"));
  expect(stored.join()).toContain('"function_name":"invalid"');
  expect(stored.join()).toContain("Round in render.");
  expect(await validate(paths)).toEqual(stored.map((text) => JSON.parse(text).steps.length));
});

test("Harbor accepts the trajectory of a program with tools of its own", async () => {
  const bash = (command: string): [string, object] => ["bash", { command }];
  await serveModels({ m: [{ text: "Looking.", calls: [bash("ls"), bash("false")] }, "Done."] });
  const agents = [{ agent: `inside:${packagePath("test/agent/inside/program")}`, model: "openai:m" }];
  const { dir } = await new Runner({ tasks: [task], agents, out: scratch() }).run();
  expect(await validate(trajectoriesIn(dir))).toEqual([4]);
});

test("Harbor accepts a trajectory that SIGKILL cut off, up to its last step", async () => {
  const dir = writeFiles(scratch(), {
    "agent.sh": `for step in 1 2; do read -r seen; echo '{"type":"list_files"}'; done
read -r seen; touch stepped; read -r seen\n`,
  });
  const args = [CLI, "--tasks", task, "--agent", "exec:sh agent.sh", "--out", "run"];
  const run = execa(process.execPath, args, { cwd: dir, reject: false, stdio: "ignore" });
  await expect.poll(() => readdirSync(dir), { timeout: 120_000 }).toContain("stepped");
  run.kill("SIGKILL");
  expect((await run).signal).toBe("SIGKILL");
  expect(await validate(trajectoriesIn(join(dir, "run")))).toEqual([3]);
  // The next run sweeps up the containers that the killed one left.
  await new Runner({ tasks: [task], agents: ["noop"], out: join(dir, "next") }).run();
});

test.each([
  ['"step_id":2', '"step_id":7', "step_id"],
  ['"source_call_id":"call_1"', '"source_call_id":"other"', "source_call_id"],
  ['"source":"user"', '"source":"user","reward":1', "reward"],
])("Harbor rejects one with %s turned into %s", async (good, bad, named) => {
  const path = join(scratch(), "trajectory.json");
  writeFileSync(path, readFileSync(trajectoriesIn(out)[0] as string, "utf8").replace(good, bad));
  await expect(validate([path])).rejects.toThrow(new RegExp(`ValidationError.*${named}`, "s"));
});
