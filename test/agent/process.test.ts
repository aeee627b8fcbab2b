import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { InputError, Runner, type RunnerOptions } from "../../src/index.js";
import { readRun, readTrajectory } from "../../src/store/read.js";
import { execAgent } from "../support/agents.js";
import { newOut } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { FIXED, writeTask } from "../support/tasks.js";

const FIX = `await step(${JSON.stringify({ type: "write_file", path: "stats/core.py", content: FIXED })});`;

async function play(agent: NonNullable<RunnerOptions["agents"]>[number], options: RunnerOptions = {}) {
  const { dir } = await new Runner({
    tasks: [writeTask()],
    agents: [agent],
    distractors: ["off"],
    out: newOut(),
    ...options,
  }).run();
  const [result] = (await readRun(dir)).results;
  return { ...result?.evaluation, trajectory: await readTrajectory(dir, result?.planned.id ?? "") };
}

describe.concurrent("the patch is graded however an agent ends", () => {
  it.each([
    ["agent_exited", "process.exit(0)", {}],
    ["agent_crashed", "throw new Error('own bug')", {}],
    ["agent_stalled", "await new Promise(() => setInterval(() => {}, 1000))", { stallSeconds: 8 }],
    ["agent_flooded", "process.stdout.write('x'.repeat(20e6))", {}],
    ["agent_flooded", "process.stdout.write('\\n'.repeat(20e6))", {}],
    ["step_limit", "for (;;) await step('not json')", { maxSteps: 5 }],
    ["time_limit", "await new Promise(() => setInterval(() => {}, 1000))", { maxSeconds: 8 }],
  ])("%s", async (stop_reason, ending, options) => {
    const { reward, episode, trajectory } = await play(execAgent(`${FIX} ${ending}`), options);
    expect([reward, episode?.stop_reason]).toEqual([1, stop_reason]);
    if (stop_reason === "agent_crashed") expect(trajectory?.extra.stop_detail).toContain("own bug");
  });

  it("an agent of the library's user that throws", async () => {
    const evaluation = await play(
      {
        name: "mine",
        async play(episode) {
          expect(episode.task.issue).toBeUndefined();
          episode.record({ message: "thinking", usage: { input_tokens: 5, output_tokens: 2, cost_usd: null } });
          await episode.step({ type: "write_file", path: "stats/core.py", content: FIXED });
          throw new Error("gave up");
        },
      },
      { tasks: [writeTask({ files: { "issue.md": "withheld" } })] },
    );
    expect(evaluation).toMatchObject({
      reward: 1,
      episode: { stop_reason: "agent_crashed", usage: { input_tokens: 5 } },
    });
    expect(evaluation.trajectory?.steps[1]).toMatchObject({ message: "thinking", metrics: { completion_tokens: 2 } });
  });
});

describe("an exec: agent", () => {
  it("may send a BOM, CRLF, blank lines and several lines at once", async () => {
    const lines = '\ufeff{"type":"list_files"}\r\n\r\n{"type":"run","command":"true"}\n{"type":"submit"}';
    const { trajectory } = await play(
      execAgent(`process.stdout.write(${JSON.stringify(lines)}, () => process.exit())`),
    );
    expect(trajectory?.steps.slice(1).map((step) => step.extra?.ok)).toEqual([true, true, true]);
  });

  it("leaves no process behind", async () => {
    const file = join(scratch(), "pid");
    await play(`exec:sleep 500 & echo $! >${file}; echo '{"type":"submit"}'; trap '' TERM; wait`);
    const stat = `/proc/${readFileSync(file, "utf8").trim()}/stat`;
    expect(existsSync(stat) ? readFileSync(stat, "utf8").split(" ")[2] : "Z").toBe("Z");
  });

  it("that can't be started stops the run, and gets no score", async () => {
    await expect(play("exec:./no-such-agent")).rejects.toThrow(InputError);
  });
});
