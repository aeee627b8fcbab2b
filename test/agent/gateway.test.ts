import { describe, expect, test } from "vitest";
import { allowanceFor } from "../../src/agent/budget.js";
import { Gateway } from "../../src/agent/gateway/gateway.js";
import type { Episode } from "../../src/episode/agent.js";
import { addUsage, NO_USAGE } from "../../src/episode/usage.js";
import { InfrastructureError, InputError } from "../../src/errors.js";
import type { PortResponse } from "../../src/sandbox/port.js";
import { type Answer, busy, json, modelServer, type Script, TEST_KEY } from "../support/model-server.js";

/** A gateway to a scripted service. `post` gives what would reach the agent. */
async function open(script: Script, provider = "openai", requestsPerMinute = 60_000, settings = {}) {
  const { requests } = await modelServer(script);
  const allowance = allowanceFor(`${provider}:m`, {}, settings);
  const seen = { usage: NO_USAGE, status: 0, text: "", whole: false };
  const record: Episode["record"] = ({ usage = NO_USAGE }) => {
    seen.usage = addUsage(seen.usage, usage);
  };
  const respond = (response: PortResponse, text = "") =>
    void Object.assign(seen, response, { text: response.part === "head" ? "" : seen.text + text });
  const gateway = new Gateway(
    { allowance, requestsPerMinute },
    { record } as Episode,
    respond,
    new AbortController().signal,
  );
  const route = `/v1${allowance.service.endpoint.format.path}`;
  const opening = provider === "openai-responses" ? { input: "Hi" } : says("Hi");
  const post = async (fields: object | string = {}, path = route, method = "POST", headers = {}) => {
    const body = typeof fields === "string" ? fields : JSON.stringify({ model: "m", ...opening, ...fields });
    await gateway.answer({ method, path, headers, body: Buffer.from(body) });
    return seen;
  };
  return { post, requests, seen };
}

const says = (content: unknown) => ({ messages: [{ role: "user", content }] });
const stream = (...pieces: string[]): Answer => ({
  async raw(response) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const piece of pieces) await new Promise((done) => response.write(piece, () => setTimeout(done, 20)));
    response.end();
  },
});
const search = { type: "web_search" };
const url = "http://127.0.0.1:1/x";

describe.each(["openai", "openai-responses", "anthropic"])("%s", (provider) => {
  test.each([false, true])("counts the tokens of a reply, with stream %s", async (stream) => {
    const { post } = await open([{ text: "Hello", usage: { input: 500, output: 40, cached: 300 } }], provider);
    const usage = { input_tokens: 500, output_tokens: 40 };
    expect(await post({ stream })).toMatchObject({
      status: 200,
      whole: true,
      text: expect.stringContaining("Hello"),
      usage,
    });
  });

  test.each([400, 401, 403, 404, 413, 429, 500, 529])(
    "a %i that the agent provokes goes back to it",
    async (status) => {
      const { post } = await open(
        ({ probe }) => (probe ? "OK" : { ...busy(status), message: `No, ${TEST_KEY}.` }),
        provider,
      );
      expect(await post()).toMatchObject({ status, whole: true, text: expect.stringContaining("No, [redacted].") });
    },
  );
});

test.each([
  ["openai", { model: "bigger" }, /only m is allowed/],
  ["openai", { web_search_options: {} }, /web_search_options/],
  ["openai", { models: ["bigger"] }, /models/],
  ["openai", { n: 50 }, /n: /],
  ["openai", { stream: "true" }, /stream: /],
  ["openai", { tools: [{ type: "web_search" }] }, /tools\[0\].type/],
  ["openai", { tools: [{ type: "function", function: { parameters: { $ref: url } } }] }, /\$ref/],
  ["openai", says([{ type: "image_url", image_url: { url } }]), /content/],
  ["openai", says([{ image_url: url }]), /content/],
  ["openai", says([{ type: "file", file: { file_id: "file-1" } }]), /content/],
  ["openai", says(Array(200_000).fill(0)), /limit of 100000 values/],
  ["openai", "{", /not valid JSON/],
  ["openai", "null", /expected object/],
  ["openai", "[".repeat(100_000), /nested deeper/],
  ["anthropic", { mcp_servers: [{ type: "url", url }] }, /mcp_servers/],
  ["anthropic", { container: "c" }, /container/],
  ["anthropic", { tools: [{ type: "web_fetch_20250910", name: "web_fetch" }] }, /the provider would run/],
  ["anthropic", says([{ type: "document", source: { type: "url", url } }]), /content/],
  ["anthropic", says([{ type: "tool_result", content: [{ type: "image", source: { type: "url", url } }] }]), /content/],
  ["anthropic", says([{ type: "tool_addition", tool: { type: "web_search_20250305" } }]), /content/],
  ["anthropic", says([{ type: "server_tool_use", name: "web_search" }]), /content/],
  ...[
    { tools: [search] },
    { tools: [{ type: "mcp", server_url: url }] },
    { tools: [{ type: "shell", environment: { type: "container_auto" } }] },
    { tools: [{ type: "tool_search" }] },
    { tools: [{ type: "namespace", name: "n", tools: [search] }] },
    { input: [{ type: "additional_tools", role: "developer", tools: [search] }] },
    { input: [{ type: "additional_tools", tools: [{ type: "namespace", name: "n", tools: [search] }] }] },
    { input: [{ type: "tool_search_output", execution: "client", tools: [search] }] },
    { input: [{ type: "configuration_update", tools: { add: [search] } }] },
  ].map((fields): [string, object, RegExp] => ["openai-responses", fields, /tools/]),
  ["openai-responses", { tool_choice: search }, /tool_choice/],
  ["openai-responses", { previous_response_id: "resp_1" }, /previous_response_id/],
  ["openai-responses", { prompt: { id: "with-search" } }, /prompt/],
  ["openai-responses", { background: true }, /background/],
  ["openai-responses", { input: [{ type: "item_reference", id: "msg_1" }] }, /not allowed/],
  ["openai-responses", { input: [{ role: "user", content: [{ type: "input_file", file_url: url }] }] }, /content/],
  [
    "openai-responses",
    { input: [{ type: "function_call_output", output: [{ type: "input_image", image_url: url }] }] },
    /output/,
  ],
])("request %# never reaches %s", async (provider, fields, cause) => {
  const { post, requests } = await open(["OK"], provider);
  expect(await post(fields)).toMatchObject({ status: 400, text: expect.stringMatching(cause) });
  expect(requests).toEqual([]);
});

test("only the provider's own routes are open, and neither its query nor unknown parts of a message go on", async () => {
  const { post, requests } = await open(["OK"]);
  for (const path of [
    "/v1/responses/resp_1",
    "/v1/chat/completions/../files",
    `${url}/v1/chat/completions`,
    "/v1/messages",
  ]) {
    expect((await post({}, path)).status).toBe(404);
  }
  expect((await post({}, "/v1/chat/completions", "DELETE")).status).toBe(404);
  await post(says([{ type: "text", text: url, image_url: url }]), "/v1/chat/completions?key=mine");
  expect(requests.map(({ url, body }) => [url, body.messages[0].content])).toEqual([
    ["/v1/chat/completions", [{ type: "text", text: url }]],
  ]);
});

test("a conversation with tools and an inline image goes on as it is", async () => {
  const { post, requests } = await open(["OK"], "anthropic");
  const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "AA==" } };
  const request = {
    max_tokens: 9,
    system: [{ type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } }],
    tools: [
      { name: "get", input_schema: { properties: { a: { $ref: "#/$defs/a" } } } },
      { type: "bash_20250124", name: "bash" },
    ],
    messages: [
      {
        role: "assistant",
        content: [
          { type: "thinking", thinking: "Hm", signature: "s" },
          { type: "tool_use", id: "t", name: "get", input: { url } },
        ],
      },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: [image] }] },
    ],
  };
  await post(request);
  expect(requests[0]?.body).toEqual({ model: "m", ...request });
});

test("Anthropic's beta features and token counting pass, and a count costs nothing", async () => {
  const { post, requests, seen } = await open([json({ input_tokens: 7 }), "OK"], "anthropic");
  const beta = { "anthropic-beta": "a-1,b-2" };
  await post({}, "/v1/messages/count_tokens?beta=true", "POST", beta);
  expect(seen).toMatchObject({ status: 200, text: '{"input_tokens":7}', usage: NO_USAGE });
  await post({ context_management: { edits: [] } }, "/v1/messages?beta=true", "POST", beta);
  expect(requests).toMatchObject([
    { url: "/v1/messages/count_tokens?beta=true", headers: { ...beta, "x-api-key": TEST_KEY } },
    { url: "/v1/messages?beta=true", headers: beta, body: { context_management: { edits: [] } } },
  ]);
});

test("settings for reasoning pass, and so does whatever field the server itself has sent", async () => {
  const message = { role: "assistant", content: "Hm", unheard_of: { a: 1 } };
  const { post, requests } = await open([json({ choices: [{ message }] })]);
  const settings = { reasoning: { effort: "low" }, thinking: {}, chat_template_kwargs: { a: 1 }, service_tier: "flex" };
  for (const _ of [1, 2]) await post({ ...settings, messages: [{ ...message, audio: { id: "a" } }] });
  expect(requests.map(({ body }) => body)).toEqual([
    { model: "m", ...settings, messages: [{ role: "assistant", content: "Hm" }] },
    { model: "m", ...settings, messages: [message] },
  ]);
});

test("the user's settings win over the agent's", async () => {
  const settings = { temperature: 0, reasoningEffort: "low", extraBody: { top_k: 20 } };
  const { post, requests } = await open(["OK"], "openai-responses", 60_000, settings);
  await post({ temperature: 1, reasoning: { effort: "high", summary: "auto" } });
  expect(requests[0]?.body).toMatchObject({ temperature: 0, reasoning: { effort: "low", summary: "auto" }, top_k: 20 });
});

test("the agent has the start of a stream before the service has sent its end", async () => {
  const { post, seen } = await open([
    {
      async raw(response) {
        response.writeHead(200, { "content-type": "text/event-stream" }).write("data: {}\n\n");
        await expect.poll(() => seen.text, { timeout: 60_000 }).toBe("data: {}\n\n");
        response.end("data: [DONE]\n\n");
      },
    },
  ]);
  expect((await post({ stream: true })).text).toBe("data: {}\n\ndata: [DONE]\n\n");
});

test("a stream is counted though the agent asks for no usage, and it gets the usage only if it asks", async () => {
  const { post } = await open(["Hello"]);
  const without = await post({ stream: true, stream_options: { include_usage: false } });
  expect([without.usage.input_tokens, without.text.includes("usage")]).toEqual([100, false]);
  expect((await post({ stream: true, stream_options: { include_usage: true } })).text).toContain("prompt_tokens");
});

test("a stream that fails is charged by its length, and a key split between its pieces is still blanked", async () => {
  const words = JSON.stringify({ choices: [{ delta: { content: "word".repeat(100) } }] });
  const failing = stream(
    `data: ${words}\n\ndata: {"error":{"message":"${TEST_KEY.slice(0, 9)}`,
    `${TEST_KEY.slice(9)}"}}\n\n`,
  );
  const { post } = await open(({ probe }) => (probe ? "OK" : failing));
  const { text, usage } = await post({ stream: true });
  expect([text, usage.output_tokens]).toEqual([expect.stringContaining('"[redacted]"'), 100]);
});

test("a stream that fails as the service goes down is the service's fault", async () => {
  const { post } = await open([stream('event: error\ndata: {"type":"error"}\n\n'), busy(529)], "anthropic");
  await expect(post({ stream: true })).rejects.toThrow(InfrastructureError);
});

test.each([403, 429, 503])(
  "a lock-out with %i that the agent sets off is waited out, and is its own fault",
  async (status) => {
    let locked = 0;
    const { post } = await open(({ probe }) => {
      locked = probe ? locked - 1 : 4;
      return locked > 0 ? busy(status) : "OK";
    });
    expect((await post()).status).toBe(status);
  },
);

test("a request that makes the service hang up, or redirect, goes back to the agent", async () => {
  const hangUp: Answer = { raw: (response) => response.destroy() };
  const { post } = await open([hangUp, { status: 307, headers: { location: url } }, "OK"]);
  expect(await post()).toMatchObject({ status: 502, text: expect.stringContaining("HTTP 307") });
});

test("a key that is revoked during the run stops it", async () => {
  const { post } = await open([{ status: 401 }]);
  await expect(post()).rejects.toThrow(InputError);
});

test("requests are paced", async () => {
  const { post, requests } = await open(["OK"], "openai", 600);
  const began = performance.now();
  for (let count = 0; count < 4; count++) await post();
  expect((requests[3]?.at ?? 0) - began).toBeGreaterThan(290);
});

test("a flood of refused requests ends the episode", async () => {
  const { post } = await open(["OK"]);
  for (let count = 0; count < 100; count++) await post("{");
  await expect(post("{")).rejects.toMatchObject({ reason: "agent_flooded" });
});
