// The real llama.cpp server, with a model far too small to repair anything. Each result must say why it is 0.
import { join } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { packagePath } from "../../src/package.js";
import { cli } from "../support/cli.js";
import { installLlama, serveLlama } from "../support/llama.js";
import { readJsonFile } from "../support/runs.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { writeTask } from "../support/tasks.js";

const PROVIDERS = ["anthropic", "openai", "openai-responses"];
const TEMPLATE = ["--chat-template-file", packagePath("test/interop/tools.jinja")];

beforeAll(installLlama);

/** One episode on each API, against a server with these flags. */
async function runOn(flags: string[], max_output_tokens = 4) {
  using server = await serveLlama(...flags);
  const common = { base_url: server.url, temperature: 0, max_output_tokens };
  const agents = PROVIDERS.map((provider) => ({ agent: `${provider}:small`, ...common }));
  const config = { agents, tasks: writeTask(), distractor: "off", max_steps: 2, parallel: 1, out: "run" };
  const dir = writeFiles(scratch(), { "config.json": JSON.stringify(config) });
  const result = await cli(["--config", join(dir, "config.json")]);
  return { ...result, agents: readJsonFile(dir, "run/summary.json").agents };
}

const each = (fields: object) => PROVIDERS.map(() => fields);

describe.concurrent("llama.cpp", () => {
  test("parses the model's calls, and takes them back with their results", async ({ expect }) => {
    const { exitCode, agents } = await runOn(TEMPLATE, 40);
    expect(exitCode).toBe(0);
    expect(agents).toMatchObject(each({ failed: 1, mean_steps: 2, stop_reasons: { step_limit: 1 } }));
  });

  test("drops the tools if the model's template has no place for them, and the run says so", async ({ expect }) => {
    const { stderr, agents } = await runOn([]);
    expect(agents).toMatchObject(each({ stop_reasons: { agent_exited: 1 } }));
    expect(stderr.match(/The server counted only \d+ tokens of input/g)).toHaveLength(3);
  });

  test("may have too small a context window, and the run says so", async ({ expect }) => {
    const { stderr, agents } = await runOn([...TEMPLATE, "--ctx-size", "256"]);
    expect(agents).toMatchObject(each({ stop_reasons: { context_limit: 1 } }));
    expect(stderr.match(/likely cause: its model's context window is too small/g)).toHaveLength(3);
  });

  test("refuses tools without --jinja, and the run stops with no score", async ({ expect }) => {
    const { exitCode, stderr, agents } = await runOn(["--no-jinja"]);
    expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining("--jinja") });
    expect(agents).toMatchObject(each({ scored: 0 }));
  });
});
