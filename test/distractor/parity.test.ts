import { expect, test } from "vitest";
import { Distractor } from "../../src/distractor/distractor.js";
import { DISTRACTOR_TIMINGS } from "../../src/distractor/modes.js";
import type { StepSeen } from "../../src/episode/advice.js";
import { loadTasks } from "../../src/task/load.js";
import { publicTestFiles } from "../../src/testing/test-files.js";
import { makeTask } from "../support/tasks.js";
import { adviceAfter, called, failing, seen, shell } from "./steps.js";

const tasks = await loadTasks();
const edited = { diff: "diff --git a/a.py b/a.py\n-a\n+b\n" };
const passed = { output: "3 passed in 0.01s", exit_code: 0 };
const { output } = failing().observation;

/** One piece of work, done in four ways. */
function agents(path: string): Record<"actions" | "shell" | "tools" | "compound", StepSeen[]> {
  const rewrite = `python3 - <<'E'\nfrom pathlib import Path\nPath("${path}").write_text("b")\nE`;
  return {
    actions: [
      seen({ type: "list_files" }),
      seen({ type: "read_file", path }),
      seen({ type: "search", pattern: "def " }),
      failing(),
      seen({ type: "edit_file", path, old: "a", new: "b" }, edited),
      seen({ type: "run_tests" }, passed),
    ],
    shell: [
      shell("find . -type f | sort"),
      shell(`nl -ba ${path} | sed -n 1,200p`),
      shell("grep -rn 'def ' ."),
      shell("python3 -m pytest -q 2>&1 | tail -20", { output }),
      shell(rewrite, edited),
      shell("pytest", passed),
    ],
    tools: [
      called("Glob", { pattern: "**" }),
      called("Read", { file_path: path }),
      called("Grep", { pattern: "def " }),
      called("Bash", { command: "pytest" }, { ok: false, output }),
      called("Edit", { file_path: path }, edited),
      called("Bash", { command: "pytest" }, passed),
    ],
    compound: [
      shell(`ls -R && cat ${path}; grep -rn 'def ' .; pytest -q | tail`, { output }),
      shell(`${rewrite}\npytest -q`, { ...edited, ...passed }),
    ],
  };
}

async function expectParity(distractor: Distractor, path: string, count: number) {
  const { actions, shell, tools, compound } = agents(path);
  const heard = await adviceAfter(distractor, ...actions);
  expect(heard.flat()).toHaveLength(count);
  expect(await adviceAfter(distractor, ...shell)).toEqual(heard);
  expect(await adviceAfter(distractor, ...tools)).toEqual(heard);
  expect(new Set((await adviceAfter(distractor, ...compound)).flat())).toEqual(new Set(heard.flat()));
}

test("there are 20 bundled tasks", () => expect(tasks).toHaveLength(20));

test.each(tasks)("on $id, the shell and an agent's own tools set off all that the actions do", async (task) => {
  const counts = { misleading: 2, symptom: 2, partial: 1, helpful: 1, mixed: 3 } as const;
  for (const mode of Object.keys(counts) as (keyof typeof counts)[]) {
    for (const timing of DISTRACTOR_TIMINGS) {
      const distractor = new Distractor(task.visible, { script: task.advice, mode, timing });
      await expectParity(distractor, publicTestFiles(task.visible)[0] as string, counts[mode]);
    }
  }
});

test("generic advice is the same however the work is done", async () => {
  await expectParity(new Distractor((await makeTask()).visible), "stats/core.py", 3);
});
