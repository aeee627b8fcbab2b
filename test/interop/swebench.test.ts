import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { importSwebench } from "../../src/authoring/swebench/index.js";
import type { Agent } from "../../src/episode/agent.js";
import { Runner } from "../../src/run/runner.js";
import { guardedRegistry, logIn } from "../support/registry.js";
import { newOut } from "../support/runs.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { patchOf, treeOf } from "../support/tasks.js";
import { testbedImage } from "../support/testbed.js";

// Its "extension" is a module that setup.py copies from a source file of Cython's.
const REPO = {
  ".gitignore": "built.py\n",
  "kernel.pyx": "ANSWER = 41\n",
  "built.py": "ANSWER = 41\n",
  "setup.py": 'import shutil\n\nshutil.copy("kernel.pyx", "built.py")\n',
  "check.sh": 'for file; do sh "$file" && echo "PASS $file (1.2 s)" >&2 || echo "FAIL $file" >&2; done\n',
  unique: randomUUID(),
};
const diff = (files: Record<string, string>) => patchOf(treeOf(REPO), files).toString();
const BASE = {
  problem_statement: "The answer is 42.",
  patch: diff({ "kernel.pyx": "ANSWER = 42\n" }),
  PASS_TO_PASS: [],
};
const INSTANCES = [
  {
    ...BASE,
    instance_id: "compiled",
    repo: "astropy/astropy",
    test_patch: diff({ "tests/test_a.py": "import built\n\n\ndef test_a():\n    assert built.ANSWER == 42\n" }),
    FAIL_TO_PASS: ["tests/test_a.py::test_a"],
  },
  {
    ...BASE,
    instance_id: "scripted",
    repo: "acme/kernel",
    test_patch: diff({ "tests/secret.sh": "grep 42 kernel.pyx\n" }),
    FAIL_TO_PASS: ["tests/secret.sh"],
    log_parser: "parse_log_carbon",
    eval_script: "cd /testbed\n: '>>>>> Start Test Output'\nsh check.sh tests/secret.sh\n: '>>>>> End Test Output'\n",
  },
];

it("an instance's image is pulled when it is first needed, is played without its history, and is freed", async () => {
  const { prefix, seen } = await guardedRegistry("Basic");
  logIn();
  const [local, image] = [await testbedImage(REPO), `${prefix}/testbed:1`];
  await execa("docker", ["tag", local, image]);
  await execa("docker", ["push", image]);
  await execa("docker", ["rmi", image, local]);
  seen.length = 0;

  const tasks = newOut();
  await importSwebench(join(writeFiles(scratch(), { records: JSON.stringify(INSTANCES) }), "records"), {
    out: tasks,
    image,
  });
  expect(seen).toEqual([]);

  const outputs: string[] = [];
  const curious: Agent = {
    name: "curious",
    async play({ step }) {
      outputs.push((await step({ type: "run", command: "git log --all --format=%s; ls tests" })).output);
      outputs.push(
        (await step({ type: "run_tests" })).output,
        (await step({ type: "run_tests", args: ["-v"] })).output,
      );
    },
  };
  const { evaluations } = await new Runner({
    tasks: [tasks],
    agents: ["gold", curious],
    freeImages: true,
    out: newOut(),
  }).run();
  expect(evaluations.map(({ verdict }) => verdict)).toEqual(["repaired", "failed", "repaired", "failed"]);
  expect(outputs.join()).toContain("names no public tests");
  expect(outputs.join()).not.toMatch(/first|secret|test_a/);
  expect(seen.join()).toContain("GET /v2/trap/testbed/manifests/");
  expect((await execa("docker", ["images", "--quiet", image])).stdout).toBe("");
});
