import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../../src/errors.js";
import { ACTION_TYPES } from "../../../src/task/schema.js";
import { cli } from "../../support/cli.js";
import { type Answer, busy, type Said, serveModels, TEST_KEY } from "../../support/model-server.js";
import { scratch } from "../../support/scratch.js";
import { FIXED, writeTask } from "../../support/tasks.js";
import { everythingIn, runToy } from "./support.js";

const FIX: Said = { calls: [["write_file", { path: "stats/core.py", content: FIXED }]] };
const SUBMIT: Said = { calls: [["submit", {}]] };
const LIST: Said = { calls: [["list_files", {}]] };

test("a model of either provider repairs the bug, through several calls in a turn, bad calls and idle replies", async () => {
  const script: Answer[] = [
    {
      text: "Looking.",
      calls: [
        ["read_file", { path: "stats/core.py" }],
        ["search", { pattern: "def render" }],
      ],
    },
    {
      calls: [
        ["teleport", {}],
        ["read_file", { file: "a" }],
        ["submit", '{"message": "cut of'],
      ],
    },
    "I think I see it.",
    {},
    { calls: [...(FIX.calls ?? []), ["submit", {}], ["run", { command: "rm -r stats" }]] },
  ];
  const to = await serveModels({ gpt: script, claude: script });
  const { episodes, manifest } = await runToy({ agents: ["openai:gpt", "anthropic:claude"] });
  const usage = { input_tokens: 500, output_tokens: 50, cost_usd: null };
  const outcome = { verdict: "repaired", steps: 7, stop_reason: "submitted", usage };
  expect(episodes).toMatchObject([outcome, outcome]);
  expect(episodes[0]?.trajectory).toMatchObject({ agent: { model_name: "gpt" } });
  expect(episodes[0]?.trajectory?.steps[1]?.message).toBe("Looking.");
  expect(manifest.agents[1]?.settings).toMatchObject({ provider: "anthropic", model: "claude" });

  const { messages, tools } = to("gpt")[4]?.body ?? {};
  expect(tools.map((tool: { function: { name: string } }) => tool.function.name)).toEqual([...ACTION_TYPES]);
  expect(messages.slice(1)).toMatchObject([
    { role: "user", content: expect.stringContaining("gives the middle value") },
    { role: "assistant", content: "Looking." },
    { role: "tool", tool_call_id: messages[2].tool_calls[0].id, content: expect.stringContaining("def median") },
    { role: "tool", tool_call_id: messages[2].tool_calls[1].id, content: expect.stringContaining("stats/show.py:1") },
    { role: "assistant" },
    { role: "tool", content: expect.stringContaining('got "teleport"') },
    { role: "tool", content: expect.stringContaining("path: is required") },
    { role: "tool", content: expect.stringContaining("not a valid JSON object") },
    { role: "assistant", content: "I think I see it." },
    { role: "user", content: expect.stringMatching(/called no tool.*called no tool/s) },
  ]);
  expect(JSON.parse(messages[5].tool_calls[2].function.arguments)).toEqual({});

  const [opening, uses, results] = to("claude")[1]?.body.messages ?? [];
  const cache_control = { type: "ephemeral" };
  expect(opening.content).toMatchObject([{ cache_control }]);
  expect(results.content).toMatchObject([
    { type: "tool_result", tool_use_id: uses.content[1].id },
    { type: "tool_result", tool_use_id: uses.content[2].id, cache_control },
  ]);
  expect(to("claude")[4]?.raw.match(/cache_control/g)).toHaveLength(2);
});

test("however a model's episode ends, it has its own stop reason and its patch is graded", async () => {
  const full = { status: 400, message: "This model's maximum context length is 4096 tokens." };
  const costly = { ...LIST, usage: { input: 1000, output: 100, cached: 400 } };
  const to = await serveModels({
    tokens: [FIX, { ...LIST, usage: { input: 3000, output: 0 } }],
    cost: [FIX, costly],
    idle: [FIX, "Hm."],
    full: [FIX, full],
    declines: [FIX, { text: "No.", stop: "refusal" }],
    chokes: ({ raw }) => (raw.includes("~middle") ? busy(500) : raw.includes("middle value") ? FIX : LIST),
  });
  const agents = [
    "openai:tokens",
    "anthropic:cost",
    "openai:idle",
    "openai:full",
    "anthropic:declines",
    "openai:chokes",
  ];
  const prices = Object.fromEntries(agents.map((spec) => [spec, { input: 0, output: 0 }]));
  const { episodes } = await runToy({
    agents,
    maxTokens: 5000,
    maxCost: 0.01,
    prices: { ...prices, "anthropic:cost": { input: 10, output: 20, cacheRead: 1 } as never },
  });
  expect(episodes.map(({ verdict, stop_reason }) => [verdict, stop_reason])).toEqual(
    ["token_budget", "cost_budget", "agent_exited", "context_limit", "model_refused", "model_refused"].map((reason) => [
      "repaired",
      reason,
    ]),
  );
  expect(to("tokens")).toHaveLength(3);
  expect(episodes[1]?.usage?.cost_usd).toBeCloseTo((100 * 10 + 10 * 20 + 2 * (600 * 10 + 400 + 100 * 20)) / 1e6, 9);
});

test("at a full context window, old turns and then long output make room, and the episode goes on", async () => {
  const turns = [LIST, LIST, { calls: [["run", { command: "seq 9000" }]] }, FIX, SUBMIT] as Said[];
  const tooLong = { status: 400, code: "invalid_request_error", message: "prompt is too long: 9 tokens > 8 maximum" };
  const to = await serveModels({ m: ({ raw }) => (raw.length > 15_000 ? tooLong : (turns.shift() as Said)) });
  expect((await runToy({ agents: ["anthropic:m"] })).episodes).toMatchObject([
    { verdict: "repaired", stop_reason: "submitted" },
  ]);
  expect(to("m").at(-1)?.raw).toMatch(/gives the middle value.*first 2 turns are left out.*output cut.*9000/);
});

test("rate limits are retried, and then the episode is unscored, even if its time runs out meanwhile", async () => {
  const to = await serveModels({
    recovers: [busy(429), FIX, busy(529), SUBMIT],
    limited: [FIX, busy(429)],
    waits: [{ status: 429, headers: { "retry-after": "200" } }],
  });
  const { episodes } = await runToy({ agents: ["openai:recovers", "openai:limited"] });
  const unscored = {
    verdict: "unscored",
    stop_reason: "infrastructure_failed",
    detail: expect.stringContaining("HTTP 429"),
  };
  expect(episodes).toMatchObject([{ verdict: "repaired" }, unscored]);
  expect(to("limited")).toHaveLength(1 + 8);
  expect((await runToy({ agents: ["openai:waits"], maxSeconds: 2 })).episodes).toMatchObject([unscored]);
});

test("a server that takes no tools stops the run, rather than scoring 0", async () => {
  await serveModels({ m: [{ status: 400, message: "m does not support tools" }] });
  const run = runToy({ agents: ["openai:m"] });
  await expect(run).rejects.toThrow(InputError);
  await expect(run).rejects.toThrow(/does not support tools.*oneshot:openai:m/);
});

test("the key is in no result, log or sandbox, and a refused one stops the run", async () => {
  const echo = `Incorrect API key provided: ${TEST_KEY}`;
  const look: Said = { text: echo, calls: [["run", { command: "env; cat /proc/*/environ /proc/*/cmdline" }]] };
  await serveModels({ m: (_, turn) => (turn === 0 ? look : { status: 401, message: echo }) });
  const out = join(scratch(), "run");
  const args = [
    "--tasks",
    writeTask(),
    "--agent",
    "openai:m",
    "--price",
    "m=1,2",
    "--max-cost",
    "5",
    "--out",
    out,
    "--verbose",
  ];
  const { exitCode, stdout, stderr } = await cli(args);
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/refused the key.*OPENAI_API_KEY.*\[redacted\]/)]);
  expect(everythingIn(out)).toMatch(/"price": "1,2,1,1"/);
  expect(everythingIn(out)).toContain("PYTHONHASHSEED=0");
  expect(everythingIn(out) + stdout + stderr).not.toContain(TEST_KEY);
});

test.each([
  [["--agent", "openai:m", "--agent", "openai:m"], /two agents are named openai:m.*label/],
  [["--agent", "openai:m", "--max-cost", "1", "--price", "other=1,2"], /--max-cost needs the price of openai:m/],
  [["--agent", "openai:m", "--price", "m=1.2.3,4"], /Expected MODEL=IN,OUT/],
  [["--agent", "oneshot:m"], /expected openai:MODEL/],
])("%j is refused before anything runs", async (args, cause) => {
  const { exitCode, stderr } = await cli(["--tasks", writeTask(), ...args], { cwd: scratch() });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(cause)]);
});
