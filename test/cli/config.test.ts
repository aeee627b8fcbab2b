import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../src/package.js";
import { cli } from "../support/cli.js";
import { type Answer, modelServer, TEST_KEY } from "../support/model-server.js";
import { readJsonFile } from "../support/runs.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { FIXED, writeTask } from "../support/tasks.js";

const REPAIR: Answer = {
  calls: [
    ["write_file", { path: "stats/core.py", content: FIXED }],
    ["submit", {}],
  ],
};
const saved = (text: string, dir = scratch()) => join(writeFiles(dir, { "run.yaml": text }), "run.yaml");

test("two settings of one model and a model of another server share a leaderboard, from a file saved on Windows", async () => {
  const local = await modelServer([REPAIR]);
  const usual = await modelServer(({ body }) =>
    "max_tokens" in body && body.model === "m"
      ? { status: 400, message: "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead." }
      : REPAIR,
  );
  const task = writeTask();
  const text = `title: March <models>
tasks: ${basename(task)}
out: results
attempts: 5
distractor: "off"
price: n=1,2
agents:
  - { agent: "openai:m", label: M cold, temperature: 0, reasoning_effort: low, max_output_tokens: 8000 }
  - openai:m
  - { agent: "openai:n", base_url: "${local.url}", api_key_env: LOCAL_KEY, extra_body: { top_k: 20 } }
  - { agent: "anthropic:a", reasoning_effort: high, max_output_tokens: 900 }
`;
  const config = saved(`\ufeff${text.replaceAll("\n", "\r\n")}`, dirname(task));
  const env = { LOCAL_KEY: "local-key-123" };
  const { exitCode, stdout } = await cli(["--config", config, "--attempts", "1"], { cwd: scratch(), env });
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^March <models>\n.*M cold: 1 submitted/s)]);

  const out = join(dirname(task), "results");
  const { agents, title } = readJsonFile(out, "summary.json");
  expect(title).toBe("March <models>");
  expect(agents).toMatchObject(
    ["M cold", "anthropic:a", "openai:m", "openai:n"].map((agent) => ({
      agent,
      repaired: 1,
      stop_reasons: { submitted: 1 },
    })),
  );
  expect(agents[3].total_cost_usd).toBe(0.00012);
  const sent = usual.requests.map(({ body: { messages, tools, seed, system, ...settings } }) => settings);
  expect(sent).toContainEqual({ model: "m", temperature: 0, reasoning_effort: "low", max_completion_tokens: 8000 });
  expect(sent).toContainEqual({ model: "m" });
  expect(sent).toContainEqual({ model: "a", output_config: { effort: "high" }, max_tokens: 900 });
  expect(local.requests).toMatchObject([
    { body: { model: "n", top_k: 20 }, headers: { authorization: "Bearer local-key-123" } },
  ]);
  expect(readFileSync(join(out, "run.json"), "utf8")).not.toMatch(new RegExp(`${TEST_KEY}|local-key`));

  saved(text.replace("temperature: 0", "temperature: 1"), dirname(task));
  const resumed = await cli(["--config", config, "--attempts", "1", "--resume"], { env });
  expect(resumed).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("M cold: temperature was 0, and is now 1"),
  });
});

test("--agent picks one of the file's agents by its label, and --only picks tasks", async () => {
  const tasks = ["one-a", "one-b", "two"].flatMap((id) => ["--tasks", writeTask({ id })]);
  const config = saved("agents: [{ agent: gold, label: Answer }, noop]\nonly: two\njson: true\n");
  const { stdout } = await cli(["--config", config, ...tasks, "--agent", "Answer", "--only", "one-*"], {
    cwd: scratch(),
  });
  expect(JSON.parse(stdout)).toMatchObject({
    tasks: [{ id: "one-a" }, { id: "one-b" }],
    agents: [{ agent: "Answer", repaired: 2 }],
  });
});

test("the file can hold every flag of run", async () => {
  const flags = (await cli(["run", "--help"])).stdout.match(/(?<=^ {2}--)[\w-]+/gm) ?? [];
  const keys = Object.keys(readJsonFile(packagePath("schemas"), "config.schema.json").properties);
  expect(flags.map((flag) => flag.replaceAll("-", "_")).filter((key) => !keys.includes(key))).toEqual(["config"]);
});

test.each([
  ["atempts: 2", /run.yaml: Unrecognized key: "atempts"/],
  ["agents: [{ agent: 'openai:m', temprature: 0 }]", /agents\[0\]: Unrecognized key: "temprature"/],
  ["agents: [{ agent: 'openai:m', temperature: hot }]", /agents\[0\].temperature: .*expected number/],
  ["agents: ['openai:m', { agent: 'openai:m', temperature: 0 }]", /two agents are named openai:m.*label/],
  ["agents: [{ agent: gold, temperature: 0 }]", /temperature does not apply to gold/],
  ["agents: [{ agent: 'openai:m', api_key_env: NO_SUCH_KEY }]", /NO_SUCH_KEY is not set/],
  ["agents: [{ agent: 'openai:m', api_key_env: sk-abc123 }]", /^(?!.*abc123).*not the key itself/s],
  ["agents: [{ agent: 'openai:m', extra_body: { model: other } }]", /extra_body: may not set model/],
  ["agents: [{ agent: 'codex:m', version: latest }]", /expected an exact one/],
  ["only: [to*, nothing]", /--only nothing: no task matches; there are toy/],
  ["parallel: 0", /run.yaml: parallel: /],
  ["agents: [", /is not valid YAML/],
])("%s is refused before anything runs", async (text, cause) => {
  const { exitCode, stderr } = await cli(["--config", saved(text), "--tasks", writeTask()], { cwd: scratch() });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(cause)]);
});
