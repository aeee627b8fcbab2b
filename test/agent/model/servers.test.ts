// How model servers differ, from public reports and the providers' documents. Behind each, the model knows the fix.
import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/errors.js";
import { type Answer, busy, json, type Said, type Seen, serveModels } from "../../support/model-server.js";
import { FIXED } from "../../support/tasks.js";
import { runToy } from "./support.js";

const WRITE = { path: "stats/core.py", content: FIXED };
const FIX: Said = { calls: [["write_file", WRITE]] };
const LIST: Said = { calls: [["list_files", {}]] };
const SUBMIT: Said = { calls: [["submit", {}]] };
const REFUSAL: Answer = { status: 400, message: "Invalid request." };
const REPAIRED = { verdict: "repaired", stop_reason: "submitted" };

const call = (name: string, input: unknown, more = {}) => ({
  id: "call_0",
  type: "function",
  function: { name, arguments: JSON.stringify(input) },
  ...more,
});
const chatTurn = (message: object, finish_reason = "tool_calls", usage?: object) =>
  json({ choices: [{ message: { role: "assistant", content: null, ...message }, finish_reason }], usage });

type Script = Parameters<typeof serveModels>[0][string];

/** One run with an agent for each script, which is named by its spec. Gives each episode by that name. */
async function play(scripts: Record<string, Script>, options = {}) {
  const modelOf = (spec: string) => spec.split(":")[1] as string;
  const to = await serveModels(
    Object.fromEntries(Object.entries(scripts).map(([spec, each]) => [modelOf(spec), each])),
  );
  const { episodes } = await runToy({ agents: Object.keys(scripts), ...options });
  const results = episodes.map(({ trajectory, ...episode }) => [modelOf(episode.agent as string), episode]);
  return { to, results: Object.fromEntries(results) };
}

test("each turn goes back as it came, whatever its fields", async () => {
  const turns = {
    signed: { tool_calls: [call("write_file", WRITE, { extra_content: { google: { thought_signature: "c2ln" } } })] },
    details: {
      tool_calls: [call("write_file", WRITE)],
      reasoning_details: [{ type: "reasoning.text", signature: "s" }],
    },
    empty: { tool_calls: [call("write_file", WRITE)], reasoning_content: "" },
    renamed: { tool_calls: [call("write_file", WRITE)], reasoning: "Hm." },
    unheard: { tool_calls: [call("write_file", WRITE)], x_state: { nested: [1, null] } },
  };
  const blocks = [
    { type: "thinking", thinking: "Hm.", signature: "s", x_state: 1 },
    { type: "tool_use", id: "t", name: "write_file", input: WRITE, caller: { type: "direct" } },
  ];
  const items = [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "e" },
    {
      type: "function_call",
      id: "fc_1",
      call_id: "c",
      name: "write_file",
      arguments: JSON.stringify(WRITE),
      x_state: 1,
    },
  ];
  const { to, results } = await play({
    ...Object.fromEntries(Object.entries(turns).map(([name, turn]) => [`openai:${name}`, [chatTurn(turn), SUBMIT]])),
    "anthropic:blocks": [json({ content: blocks }), SUBMIT],
    "openai-responses:items": [json({ output: items }), SUBMIT],
  });
  expect(Object.values(results)).toMatchObject(Array(7).fill(REPAIRED));
  for (const [name, turn] of Object.entries(turns))
    expect(to(name)[1]?.body.messages[2]).toEqual({ role: "assistant", content: null, ...turn });
  expect(to("blocks")[1]?.body.messages[1]).toEqual({ role: "assistant", content: blocks });
  expect(to("items")[1]?.body).toMatchObject({
    store: false,
    input: [{ role: "user" }, ...items, { type: "function_call_output", call_id: "c" }],
  });
});

describe.each(["openai", "openai-responses", "anthropic"])("%s", (provider) => {
  test("a server that refuses every second turn stops the run", async () => {
    const isSecond = ({ raw }: Seen) => /tool_result|tool_call_id|function_call_output/.test(raw);
    const run = play({ [`${provider}:m`]: (request) => (isSecond(request) ? REFUSAL : LIST) });
    await expect(run).rejects.toThrow(InputError);
    await expect(run).rejects.toThrow(/refuses the second turn of a harmless conversation.*Invalid request/);
  });
});

test("a refusal of this conversation alone is graded", async () => {
  const { results } = await play({
    "openai:m": ({ raw }) => (raw.includes("~middle") ? REFUSAL : raw.includes("check of the connection") ? LIST : FIX),
  });
  expect(results.m).toMatchObject({ verdict: "repaired", stop_reason: "model_refused" });
});

test("a limit of the account and a failure of the service are retried, and then unscored", async () => {
  const limit = (status: number, message: string) => ({ ...busy(status), message });
  const failures = {
    tokens: limit(429, "Too many tokens, please wait before trying again."),
    tier: limit(429, "Request too large for m on tokens per min (TPM): Limit 30000, Requested 31000."),
    tier413: limit(413, "Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 7000."),
    credit: limit(402, "Insufficient credits."),
    midway: chatTurn({ content: "I" }, "error"),
  };
  const { to, results } = await play({
    ...Object.fromEntries(
      Object.entries(failures).flatMap(([name, failure]) => [
        [`openai:${name}`, [LIST, LIST, failure]],
        [`openai:${name}-once`, [LIST, LIST, failure, FIX, SUBMIT]],
      ]),
    ),
    "openai-responses:failed": [json({ status: "failed", output: [], error: { code: "server_error" } })],
  });
  expect(results.failed.verdict).toBe("unscored");
  for (const name of Object.keys(failures)) {
    expect([name, results[name].verdict, to(name).length]).toEqual([name, "unscored", 2 + 8]);
    expect(results[`${name}-once`]).toMatchObject(REPAIRED);
    expect(to(`${name}-once`).at(-1)?.raw).not.toContain("left out to save room");
  }
});

test("silence until the time is up is the service's fault, and a model that is only slow runs out of time", async () => {
  const silence: Answer = { raw() {} };
  const slowly = () => new Promise<Answer>((resolve) => setTimeout(resolve, 1200, FIX));
  const scripts = { "openai:never": [silence], "openai:later": [LIST, silence], "openai:slow": slowly };
  const { results } = await play(scripts, { maxSeconds: 6 });
  const silent = { verdict: "unscored", detail: expect.stringContaining("was silent") };
  expect(results).toMatchObject({
    never: silent,
    later: silent,
    slow: { verdict: "repaired", stop_reason: "time_limit" },
  });
});

test("calls that are malformed, or have odd ids or arguments, each take one step", async () => {
  const append = (word: string, more: object) => call("run", { command: `echo ${word} >> words; cat words` }, more);
  const odd = (id: string | undefined) => [
    chatTurn({ tool_calls: [append("a", { id }), append("b", { id })] }),
    FIX,
    SUBMIT,
  ];
  const { to, results } = await play({
    "openai:failed": [{ status: 400, code: "tool_use_failed", message: "Failed to call a function." }, FIX, SUBMIT],
    "openai:unparsed": [{ status: 500, message: "Failed to parse tool call arguments as JSON" }, FIX, SUBMIT],
    "openai:equal": odd("same"),
    "openai:empty": odd(""),
    "openai:missing": odd(undefined),
    "openai:object": [
      chatTurn({ tool_calls: [{ id: "a", function: { name: "write_file", arguments: WRITE } }] }),
      SUBMIT,
    ],
  });
  const steps = { failed: 3, unparsed: 3, equal: 4, empty: 4, missing: 4, object: 2 };
  for (const [name, count] of Object.entries(steps)) expect(results[name]).toMatchObject({ ...REPAIRED, steps: count });
  expect(to("failed")[1]?.raw).toContain("your tool call could not be read: HTTP 400: Failed to call a function.");
  for (const name of ["equal", "empty", "missing"]) {
    const [, , { tool_calls }, first, second] = to(name)[1]?.body.messages ?? [];
    expect(results[name].patch).toContain("@@ -0,0 +1,2 @@\n+a\n+b\n");
    expect([first.tool_call_id, second.tool_call_id]).toEqual(tool_calls.map(({ id }: { id: string }) => id));
    expect(new Set(["", undefined, first.tool_call_id, second.tool_call_id]).size).toBe(4);
  }
});

test("each value in the tools' schemas has one plain type", async () => {
  const { to } = await play({ "openai:m": [SUBMIT] });
  const tools: { function: { name: string; parameters: object } }[] = to("m")[0]?.body.tools;
  expect(JSON.stringify(tools)).not.toMatch(/anyOf|oneOf|"null"|"type":\[|maximum|maxItems/);
  expect(tools.find((tool) => tool.function.name === "read_file")?.function.parameters).toMatchObject({
    properties: { path: { type: "string" }, start_line: { type: "integer" } },
    required: ["path"],
  });
});

test("calls in the text stop the run, unless the server has shown that it can parse one", async () => {
  const inText = `<tool_call>\n${JSON.stringify({ name: "write_file", arguments: WRITE })}\n</tool_call>`;
  await expect(play({ "openai:m": [inText] })).rejects.toThrow(/writes its tool calls as text.*--jinja/);
  expect((await play({ "openai:m": [LIST, inText] })).results.m).toMatchObject({ stop_reason: "agent_exited" });
});

test("a server that drops the tools in silence is given away by its count of tokens", async () => {
  const idle = (input: number) => [{ text: "What tools?", usage: { input, output: 3 } }];
  const { results } = await play({ "openai:dropped": idle(180), "openai:idle": idle(900) });
  expect(results.dropped.detail).toMatch(/counted only 180 tokens.*chat template/);
  expect(results.idle.detail).toBe("the model called no tool in 3 replies in a row");
});

test("however a full context is worded, the history is shortened, and no signed thinking follows the gap", async () => {
  const thinking = (n: number) => ({ type: "thinking", thinking: "Hm.", signature: `signature-${n}` });
  const thinks = (n: number) =>
    json({ content: [thinking(n), { type: "tool_use", id: `t${n}`, name: "list_files", input: {} }] });
  const reasons = (n: number) =>
    json({
      output: [
        { type: "reasoning", encrypted_content: `signature-${n}` },
        { type: "function_call", id: "fc", call_id: `c${n}`, name: "list_files" },
      ],
    });
  const routed = (n: number) => chatTurn({ tool_calls: [call("list_files", {})], reasoning_details: [thinking(n)] });
  const full = { status: 400, message: "Input length (9000) exceeds the maximum allowed length (8192)." };
  const { to, results } = await play({
    "openai:worded": [routed(1), routed(2), full, routed(3), FIX, SUBMIT],
    "anthropic:stopped": [
      thinks(1),
      thinks(2),
      { text: "I", stop: "model_context_window_exceeded" },
      thinks(3),
      FIX,
      SUBMIT,
    ],
    "openai-responses:coded": [
      reasons(1),
      reasons(2),
      { status: 400, code: "context_length_exceeded" },
      reasons(3),
      FIX,
      SUBMIT,
    ],
  });
  for (const name of ["worded", "stopped", "coded"]) {
    expect(results[name]).toMatchObject(REPAIRED);
    expect(to(name).map(({ raw }) => raw.match(/(?<=signature-)\d/g)?.join() ?? "")).toEqual([
      "",
      "1",
      "1,2",
      "",
      "3",
      "3",
    ]);
    expect(to(name)[3]?.raw).toContain("first 1 turns are left out");
  }
});

test("no turn that ends in thinking goes back", async () => {
  const thinking = { type: "thinking", thinking: "Hm.", signature: "s" };
  const { to, results } = await play({
    "anthropic:a": [
      json({ content: [thinking] }),
      json({ content: [{ type: "text", text: "So." }, thinking] }),
      FIX,
      SUBMIT,
    ],
    "openai-responses:b": [json({ output: [{ type: "reasoning", summary: [{ text: "Hm." }] }] }), FIX, SUBMIT],
  });
  expect(results).toMatchObject({ a: REPAIRED, b: REPAIRED });
  expect(to("a").at(-1)?.raw).toContain("So.");
  expect([...to("a"), ...to("b")].filter(({ raw }) => raw.includes("Hm."))).toEqual([]);
});

test("a model that takes tools only on the Responses API is pointed there", async () => {
  const message = "Function tools with reasoning_effort are not supported for m in /v1/chat/completions.";
  await expect(play({ "openai:m": [{ status: 400, message }] })).rejects.toThrow(/try openai-responses:m$/);
});

test("reasoning that is only in the total, and writes to a cache, are counted and priced", async () => {
  const details = { cached_tokens: 200, cache_write_tokens: 300 };
  const submit = { tool_calls: [call("submit", {})] };
  const output = [{ type: "function_call", call_id: "c", name: "submit" }];
  const price = { input: 1, output: 10, cacheRead: 100, cacheWrite: 1000 };
  const { results } = await play(
    {
      "openai:a": [
        chatTurn(submit, "tool_calls", {
          prompt_tokens: 1000,
          completion_tokens: 10,
          total_tokens: 1050,
          prompt_tokens_details: details,
        }),
      ],
      "openai-responses:b": [
        json({ output, usage: { input_tokens: 1000, output_tokens: 50, input_tokens_details: details } }),
      ],
    },
    { prices: { a: price, b: price } },
  );
  const usage = { input_tokens: 1000, output_tokens: 50, cost_usd: (500 + 50 * 10 + 200 * 100 + 300 * 1000) / 1e6 };
  expect(results).toMatchObject({ a: { usage }, b: { usage } });
});
