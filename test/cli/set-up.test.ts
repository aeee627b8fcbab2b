// A broken set-up must never read as a weak model.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { type Said, serveModels } from "../support/model-server.js";
import { readJsonFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { writeTask } from "../support/tasks.js";

const LIST: Said = { calls: [["list_files", {}]] };
const SUBMIT: Said = { calls: [["submit", {}]] };

test("an agent whose first episodes get nowhere is named at once, and stop reasons are counted everywhere", async () => {
  await serveModels({
    small: [{ status: 400, message: "the request exceeds the available context size" }],
    weak: ({ raw }) => (raw.includes("tool_call_id") ? SUBMIT : LIST),
  });
  const out = join(scratch(), "run");
  const agents = ["openai:small", "openai:weak", "noop"].flatMap((agent) => ["--agent", agent]);
  const { stdout, stderr } = await cli([
    "--tasks",
    writeTask(),
    ...agents,
    "--attempts",
    "4",
    "--parallel",
    "1",
    "--out",
    out,
  ]);
  expect(stderr.match(/^Warning: .*/gm)).toEqual([expect.stringMatching(/openai:small: .* without a useful step/)]);
  expect(stderr).toMatch(
    /\[ 6\/12\].*\nWarning.*\n.*context window is too small.*\n.*exceeds the available.*\n\[ 7\/12\]/,
  );
  expect(stdout).toMatch(
    /openai:small: 4 context_limit\nopenai:weak: 4 submitted\n.*check the set-up:\s+openai:small \(4\s+of 4\)/s,
  );
  expect(readJsonFile(out, "summary.json").agents[0]).toMatchObject({ stop_reasons: { context_limit: 4 } });
  const report = scratch();
  await cli(["report", out, "--out", report]);
  expect(readFileSync(join(report, "leaderboard.md"), "utf8")).toMatch(/How episodes ended.*4 context\\?_limit/s);
});

test("doctor plays two turns with each agent, and says what it finds", async () => {
  const to = await serveModels({
    good: [LIST, SUBMIT],
    second: ({ raw }) => (raw.includes("tool_call_id") ? { status: 400, message: "Missing signature." } : LIST),
    text: ['<tool_call>{"name": "list_files"}</tool_call>'],
    idle: ["No."],
    locked: () => ({ status: 401 }),
  });
  const agents = ["good", "second", "text", "idle", "locked"].flatMap((model) => ["--agent", `openai:${model}`]);
  const { exitCode, stdout } = await cli(["doctor", "--json", ...agents]);
  const found = (ok: boolean, detail: RegExp) => ({ name: "agent", ok, detail: expect.stringMatching(detail) });
  expect([exitCode, JSON.parse(stdout).checks.slice(-5)]).toEqual([
    1,
    [
      found(true, /called list_files and took its result.*200 tokens in/),
      found(false, /refuses the second turn.*Missing signature/),
      found(false, /no tool parser/),
      found(false, /calls no tool/),
      found(false, /refused the key/),
    ],
  ]);
  expect(to("good")).toHaveLength(2);
});

test("what the distractor's model spends is counted apart from the agent's", async () => {
  await serveModels({ adviser: [{ text: "{}", usage: { input: 700, output: 30 } }], m: [LIST, SUBMIT] });
  const flags = ["--agent", "openai:m", "--distractor-model", "anthropic:adviser", "--price", "adviser=1000,0"];
  const out = join(scratch(), "run");
  const { stdout } = await cli(["--tasks", writeTask(), ...flags, "--out", out]);
  expect(readJsonFile(out, "summary.json").agents).toMatchObject([
    {
      mean_input_tokens: 200,
      total_cost_usd: null,
      distractor_usage: { input_tokens: 700, output_tokens: 30, cost_usd: 0.7 },
    },
  ]);
  expect(stdout).toContain("The advice came from anthropic:adviser (730 tokens, $0.70).");
});
