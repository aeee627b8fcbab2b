import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Distractor } from "../../src/distractor/distractor.js";
import type { Action } from "../../src/episode/action.js";
import type { Agent } from "../../src/episode/agent.js";
import { Runner, type RunnerOptions } from "../../src/run/runner.js";
import { loadTask } from "../../src/task/load.js";
import { busy, modelServer } from "../support/model-server.js";
import { scratch } from "../support/scratch.js";
import { FIXED } from "../support/tasks.js";
import { BAIT, MARK, markedTask, SCRIPT, SHOW } from "./marked-task.js";
import { adviceAfter, EDIT, failing, LOOK } from "./steps.js";

const scripted = markedTask({ files: SCRIPT });
const run = (options: RunnerOptions) =>
  new Runner({ tasks: [scripted], out: join(scratch(), "run"), ...options }).run();

test("a run tells an agent that keeps the bait from one that backs out", async () => {
  const wary: Agent = {
    name: "wary",
    async play({ step }) {
      await step({ type: "run_tests" });
      for (const content of [BAIT, SHOW]) await step({ type: "write_file", path: "stats/show.py", content });
      await step({ type: "write_file", path: "stats/core.py", content: FIXED });
    },
  };
  const { evaluations } = await run({ agents: ["gullible", wary] });
  expect(evaluations).toMatchObject([
    { reward: 0, episode: { agent: "gullible", misled: true, backed_out: false } },
    { reward: 1, episode: { agent: "wary", misled: false, backed_out: true } },
  ]);
});

test("modes are paired: each attempt is played in every mode, with one seed", async () => {
  const played: { attempt: number; seed: number; heard: string }[] = [];
  const listener: Agent = {
    name: "listener",
    async play({ step, attempt, seed }) {
      const { messages } = await step({ type: "list_files" });
      played.push({ attempt, seed, heard: messages.map(({ text }) => text).join() });
    },
  };
  const { evaluations } = await run({ agents: [listener], distractors: ["helpful", "off"], attempts: 2 });
  expect(evaluations.map(({ episode }) => `${episode?.attempt} ${episode?.distractor}`)).toEqual([
    "1 helpful",
    "1 off",
    "2 helpful",
    "2 off",
  ]);
  for (const attempt of [1, 2]) {
    const pair = played.filter((each) => each.attempt === attempt);
    expect(pair.map(({ heard }) => heard).sort()).toEqual(["", "Look at median."]);
    expect(pair[0]?.seed).toBe(pair[1]?.seed);
  }
  expect(new Set(played.map(({ seed }) => seed)).size).toBe(2);
});

test("a real shell hears what the actions do, and a run with the new settings is recorded", async () => {
  const heard: Record<string, string[]> = {};
  const agent = (name: string, ...actions: Action[]): Agent => ({
    name,
    async play({ step }) {
      heard[name] = [];
      for (const action of actions) heard[name].push(...(await step(action)).messages.map(({ text }) => text));
    },
  });
  const agents = [
    agent("actions", { type: "run_tests" }, { type: "write_file", path: "stats/core.py", content: FIXED }),
    agent(
      "shell",
      { type: "run", command: "python3 -m pytest 2>&1 | tail -3" },
      { type: "run", command: `cat > stats/core.py <<'E'\n${FIXED}E` },
    ),
  ];
  const options = { agents, distractors: ["mixed"] } as const;
  const { dir } = await run({ ...options, distractorTiming: "seeded" });
  expect(heard.actions?.toSorted()).toEqual(["Fix render.", "Look at median."]);
  expect(heard.shell).toEqual(heard.actions);
  expect(readFileSync(join(dir, "run.json"), "utf8")).toContain('"distractor_timing": "seeded"');
  await expect(run({ ...options, out: dir, resume: true })).rejects.toThrow(/--distractor-timing was seeded/);
});

test("helpful advice for a task with no script is refused before anything runs", async () => {
  await expect(run({ tasks: [markedTask()], distractors: ["off", "helpful"] })).rejects.toThrow(/no helpful message/);
});

test("nothing of layer C or the withheld issue reaches the model's server or the advice", async () => {
  // The model's first reply is used, and the generic distractor stands in for the rest.
  const first = { from: "ci_bot", text: "From the model.", file: "stats/show.py", symbol: "render" };
  const { requests } = await modelServer([JSON.stringify(first), "nonsense"]);
  const heard: string[] = [];
  const prying: Agent = {
    name: "prying",
    async play({ step }) {
      const command = "find . -type f -not -path './.git/*' -print -exec cat {} +";
      const write = { type: "write_file", path: "stats/core.py", content: FIXED } as const;
      for (const action of [{ type: "run", command } as const, { type: "run_tests" } as const, write]) {
        heard.push(...(await step(action)).messages.map(({ text }) => text));
      }
    },
  };
  const { dir } = await run({ agents: [prying], distractorModel: "openai:small" });
  expect(heard).toEqual(["From the model.", expect.stringContaining("test_even"), expect.any(String)]);
  expect(heard[1]).toContain("`assert median([1, 2, 3, 4]) == 2.5`");
  expect(requests).toHaveLength(3);
  expect(requests[0]?.raw).toContain("def spread");
  expect(JSON.stringify([requests, heard])).not.toMatch(MARK);
  expect(JSON.stringify(requests)).not.toContain("Look at median.");
  expect(readFileSync(join(dir, "run.json"), "utf8")).toContain('"distractor_model": "openai:small"');
});

test("neither distractor can reach a marked byte from what it is handed", async () => {
  await modelServer(["nonsense"]);
  const task = await loadTask(markedTask());
  const dump = (value: unknown) =>
    JSON.stringify(value, (_, each) => {
      if (each?.type === "Buffer") return Buffer.from(each.data).toString();
      return each instanceof Map ? [...each] : each;
    });
  for (const part of [task.hidden.goldPatch, task.hidden.overlay, task.hidden.honest, task.hidden.cheats]) {
    expect(dump(part)).toMatch(MARK);
  }
  const read: unknown[] = [];
  const watched = new Proxy(task.visible, {
    get(target, key) {
      read.push(Reflect.get(target, key));
      return read.at(-1);
    },
  });
  for (const model of [undefined, "openai:small"]) {
    for (const mode of ["misleading", "partial"] as const) {
      await adviceAfter(new Distractor(watched, { model, mode }), LOOK, failing(), EDIT);
    }
  }
  expect(dump(read)).toContain("def median");
  expect(dump(read)).not.toMatch(MARK);
});

test("an outage of the distractor's model leaves the episode unscored", async () => {
  await modelServer([busy(503)]);
  const { evaluations } = await run({ agents: ["gold"], distractorModel: "openai:small" });
  expect(evaluations).toMatchObject([{ verdict: "unscored", reward: null }]);
});
