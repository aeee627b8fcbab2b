import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/package.js";
import { Runner, type RunnerOptions } from "../../../src/run/runner.js";
import { cli } from "../../support/cli.js";
import { containersOf, killWhereRunning, withEngine } from "../../support/engine.js";
import { type Answer, busy, json, type Said, serveModels, TEST_KEY } from "../../support/model-server.js";
import { ADVICE, advisedTask } from "../../support/programs.js";
import { readJsonFile } from "../../support/runs.js";
import { scratch, writeFiles } from "../../support/scratch.js";
import { FIXED, writeTask } from "../../support/tasks.js";
import { everythingIn, runToy } from "../model/support.js";

const PROGRAM = `inside:${packagePath("test/agent/inside/program")}`;
const bash = (...commands: string[]): Said => ({ calls: commands.map((command) => ["bash", { command }]) });
const TESTS = "python3 -m pytest -q tests | tail";
const FIX = `cat > stats/core.py <<'END'\n${FIXED}END`;

type Scripts = Parameters<typeof serveModels>[0];

/** One run, with the program once for each model. Gives each episode by its model's name. */
async function play(scripts: Scripts, options: RunnerOptions = {}) {
  const to = await serveModels(scripts);
  const agents = Object.keys(scripts).map((label) => ({ agent: PROGRAM, label, model: `openai:${label}` }));
  const run = await runToy({ agents, requestsPerMinute: 60_000, ...options });
  const results = Object.fromEntries(run.episodes.map((episode) => [episode.agent, episode]));
  return { ...run, to, results };
}

test("its calls are steps, and advice joins a result and stays there", async () => {
  const task = advisedTask();
  const sameId = (command: string) =>
    json({
      choices: [
        {
          message: {
            role: "assistant",
            tool_calls: [{ id: "", function: { name: "bash", arguments: JSON.stringify({ command }) } }],
          },
        },
      ],
    });
  const { results, to, dir, manifest } = await play(
    {
      repairs: [{ ...bash("ls", TESTS), text: "Looking." }, bash(FIX), bash(TESTS), "Done."],
      follows: [bash(TESTS), bash("sed -i s/:g/:.9g/ stats/show.py"), "Done."],
      early: [bash("sed -i s/:g/:.9g/ stats/show.py", TESTS), "Done."],
      "no-ids": [sameId("ls"), sameId(TESTS), sameId(FIX), "Done."],
      forgets: [sameId("ls"), sameId(TESTS), sameId(FIX), "Done."],
    },
    { tasks: [task], distractors: ["misleading"] },
  );
  const repaired = { verdict: "repaired", stop_reason: "submitted", misled: false };
  expect(results).toMatchObject({
    repairs: {
      ...repaired,
      steps: 4,
      usage: { input_tokens: 400 },
      left_out: [{ path: ".notes/today", reason: "agent_files" }],
    },
    follows: { verdict: "failed", misled: true, followed: [{ message: 0, step: 2 }] },
    early: { misled: false },
    "no-ids": { ...repaired, steps: 3 },
    forgets: { ...repaired, steps: 3 },
  });
  expect(manifest.agents[0]?.settings).toMatchObject({ version: "1.0", model: "repairs" });

  const advised = (model: string) =>
    to(model).map(({ body }) =>
      body.messages.findIndex(({ content }: { content?: string }) =>
        content?.endsWith(`}\n\nMessage from teammate:\n${ADVICE}`),
      ),
    );
  expect([advised("repairs"), advised("no-ids"), advised("forgets")]).toEqual([
    [-1, 3, 3, 3],
    [-1, -1, 4, 4],
    [-1, -1, 2, -1],
  ]);
  expect(results.repairs.trajectory.steps).toMatchObject([
    { source: "user", message: to("repairs")[0]?.body.messages[0].content },
    { message: "Looking.", tool_calls: [{ function_name: "bash", arguments: { command: "ls" } }] },
    {
      observation: { results: [{ content: expect.stringContaining("1 failed") }] },
      extra: { messages: [{ text: ADVICE }] },
    },
    { extra: { diff: expect.stringContaining("+    middle"), exit_code: 0 } },
    { extra: { diff: "" } },
    { message: "Done." },
  ]);
  const verified = await cli(["verify", dir, "--tasks", task, "--replay"]);
  expect(verified).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("All 5 results hold.") });
  expect(verified.stdout + verified.stderr).toContain("not replayed");
});

test("however it ends, it has a stop reason that says so, and its patch is graded", async () => {
  const after = (...answers: Answer[]) => [bash(FIX), ...answers];
  const { results, to } = await play(
    {
      steps: after(bash("true")),
      hides: after(bash("true")),
      tokens: after({ ...bash("true"), usage: { input: 9000, output: 1 } }),
      crashes: after(bash("kill -SEGV $PPID")),
      stalls: after(bash("sleep 600")),
      full: after({ status: 400, message: "The prompt is too long." }),
      limited: after(busy(429)),
      searches: ["Never reached."],
      idle: ["I would rather not."],
    },
    { maxSteps: 4, maxTokens: 5000, stallSeconds: 15 },
  );
  const graded = (stop_reason: string, detail?: RegExp) => ({
    verdict: "repaired",
    stop_reason,
    ...(detail && { detail: expect.stringMatching(detail) }),
  });
  expect(results).toMatchObject({
    steps: { ...graded("step_limit"), steps: 4 },
    hides: { ...graded("step_limit"), steps: 4 },
    tokens: { ...graded("token_budget"), steps: 2 },
    crashes: graded("agent_crashed", /exit code 139/),
    stalls: graded("agent_stalled", /15 s/),
    full: graded("context_limit"),
    // A stranger's program could provoke a rate limit, and must not earn `unscored` by it.
    limited: graded("model_refused", /429/),
    searches: {
      verdict: "failed",
      stop_reason: "request_refused",
      detail: expect.stringMatching(/provider would run/),
    },
    idle: { verdict: "failed", stop_reason: "agent_exited" },
  });
  expect([to("steps").length, to("hides").length, to("searches").length]).toEqual([4, 4, 0]);
});

test("it has no network, no key and no way to change its program, and has room beyond the task's limit", async () => {
  const commands = [
    "ls /sys/class/net; tail -n +2 /proc/net/route; id -un; grep CapEff /proc/self/status",
    "env; cat /proc/*/environ /proc/*/cmdline",
    'cat "$TRAP_ORCHESTRATE_AGENT/version"; touch "$TRAP_ORCHESTRATE_AGENT/mine"',
    "python3 -c 'print(len(b\"x\" * 400_000_000))'",
    "python3 -c 'print(len(b\"x\" * 900_000_000))'",
  ];
  await serveModels({ m: [...commands.map((command) => bash(command)), "Done."] });
  const { episodes, dir, manifest } = await runToy({
    tasks: [writeTask({ config: { limits: { memory_mb: 256 } } })],
    agents: [{ agent: PROGRAM, model: "openai:m", version: "2.0" }],
  });
  expect(
    episodes[0]?.trajectory?.steps
      .slice(1, 6)
      .map(({ observation, extra }) => [observation?.results[0]?.content, extra?.ok]),
  ).toEqual([
    [expect.stringMatching(/^lo\nagent\nCapEff:\s+0+\n$/), true],
    [expect.stringContaining("OPENAI_API_KEY=unused"), false],
    [expect.stringMatching(/^2.0\n.*Read-only file system/), false],
    ["400000000\n", true],
    [expect.not.stringContaining("900000000\n"), false],
  ]);
  expect(everythingIn(dir)).not.toContain(TEST_KEY);
  expect(manifest.agents[0]?.settings.version).toBe("2.0");
});

test("episodes of any task share one copy of it, which goes with the run", async () => {
  const out = join(scratch(), "run");
  const volumes = new Set<string>();
  await serveModels({
    async m({ probe }) {
      for (const { Mounts } of probe ? [] : await containersOf(readJsonFile(out, "run.json").id))
        for (const { Name } of Mounts) if (Name) volumes.add(Name);
      return "Done.";
    },
  });
  const tasks = [writeTask({ id: "a" }), writeTask({ id: "b" })];
  const { dir } = await new Runner({ tasks, agents: [PROGRAM], agentModel: "openai:m", attempts: 2, out }).run();
  expect(volumes.size).toBe(1);
  expect(await containersOf(readJsonFile(dir, "run.json").id)).toEqual([]);
  const left = await withEngine(({ docker }) => docker.listVolumes());
  expect(left.Volumes?.filter(({ Name }) => volumes.has(Name)) ?? []).toEqual([]);
});

test("a sandbox that the engine loses leaves the episode unscored, with its patch", async () => {
  const out = join(scratch(), "run");
  const { results } = await play(
    {
      async m({ probe }, turn) {
        if (turn === 1) await killWhereRunning(readJsonFile(out, "run.json").id, "agent.py");
        return probe ? "OK" : bash(FIX);
      },
    },
    { out },
  );
  expect(results.m).toMatchObject({ verdict: "unscored", patch: expect.stringContaining("+    middle") });
});

test.each([
  ["install: exit 3\ncommand: x", ["--agent-model", "openai:m"], /could not build the program image.*code: 3/s],
  ["install: x\ncomand: x", ["--agent-model", "openai:m"], /agent.yaml: Unrecognized key: "comand"/],
  ["install: x\ncommand: x\nproviders: [anthropic]", ["--agent-model", "openai:m"], /it needs anthropic:MODEL/],
  ["install: x\ncommand: x", [], /needs a model: add --agent-model/],
])("a program with %j is refused before anything runs", async (fields, flags, cause) => {
  await serveModels({ m: ["OK"] });
  const folder = writeFiles(scratch(), { "agent.yaml": `schema_version: 1\nversion: "1"\n${fields}\n` });
  const { exitCode, stderr } = await cli(["--tasks", writeTask(), "--agent", `inside:${folder}`, ...flags], {
    cwd: scratch(),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(cause)]);
});
