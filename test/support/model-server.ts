import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readText } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";

export const TEST_KEY = "sk-test-7f3a9c1e5b8d2046";

export interface Seen {
  provider: "openai" | "openai-responses" | "anthropic";
  url: string;
  headers: IncomingHttpHeaders;
  raw: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests look anywhere into a request.
  body: any;
  /** Whether it is the controller's harmless request, which follows a failure. */
  probe: boolean;
  at: number;
}

export interface Said {
  text?: string;
  /** A tool's name and its input. For OpenAI, an input that is a string is sent as it is, and a `Custom` as free text. */
  calls?: [name: string, input: unknown][];
  /** Null leaves it out. Default: 100 in, 10 out. */
  usage?: { input: number; output: number; cached?: number } | null;
  stop?: string;
}

export class Custom {
  constructor(readonly text: string) {}
}

export interface Failure {
  status: number;
  message?: string;
  code?: string;
  headers?: Record<string, string>;
}

/** A text, a turn, an error, or a function that writes the response itself. */
export type Answer = string | Said | Failure | { raw(response: ServerResponse): void };
export type Script = Answer[] | ((request: Seen, index: number) => Answer | Promise<Answer>);

export interface ModelServer {
  server: Server;
  url: string;
  requests: Seen[];
  /** The variables that point both providers here. */
  env: Record<string, string>;
}

/**
 * A model's service on loopback, in every wire format, for one test. It sets this process's variables, which child
 * processes inherit. A list is played in order, and its last answer repeats.
 */
export async function modelServer(script: Script): Promise<ModelServer> {
  const requests: Seen[] = [];
  const server = createServer(async (request, response) => {
    const raw = await readText(request).catch(() => undefined);
    if (raw === undefined) return;
    const { url = "", headers } = request;
    const provider = url.includes("/messages")
      ? "anthropic"
      : url.includes("/responses")
        ? "openai-responses"
        : "openai";
    const probe = raw.includes("Reply with the one word OK.");
    const seen: Seen = { provider, url, headers, raw, body: JSON.parse(raw), probe, at: performance.now() };
    const index = requests.push(seen) - 1;
    const answer = Array.isArray(script) ? script[Math.min(index, script.length - 1)] : await script(seen, index);
    respond(response, seen, typeof answer === "string" ? { text: answer } : (answer ?? {}), index);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const env = { OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url, OPENAI_API_KEY: TEST_KEY, ANTHROPIC_API_KEY: TEST_KEY };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return { server, url, requests, env };
}

/** An error that asks to be tried again at once, so that a test needn't wait. */
export function busy(status = 429): Failure {
  return { status, message: "Try again.", headers: { "retry-after": "0" } };
}

/** A reply with status 200 and exactly this body. */
export function json(body: object): Answer {
  return {
    raw: (response) =>
      void response
        .writeHead(200, { "content-type": "application/json", "retry-after": "0" })
        .end(JSON.stringify(body)),
  };
}

/** Gives each model its own answers, the last of which repeats, so that one run plays many cases. */
export async function serveModels(
  scripts: Record<string, Answer[] | ((request: Seen, turn: number) => Answer | Promise<Answer>)>,
) {
  const to = (model: string) => requests.filter(({ body, probe }) => body.model === model && !probe);
  const { requests } = await modelServer((request) => {
    const script = scripts[request.body.model] ?? [];
    const turn = to(request.body.model).length - 1;
    if (!Array.isArray(script)) return script(request, turn);
    return request.probe ? "OK" : (script[Math.min(turn, script.length - 1)] as Answer);
  });
  return to;
}

function respond(response: ServerResponse, seen: Seen, answer: Exclude<Answer, string>, index: number): void {
  const json = (status: number, body: object, headers = {}) =>
    void response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  if ("raw" in answer) {
    answer.raw(response);
  } else if ("status" in answer) {
    const { status, message = "It failed.", code = "api_error", headers } = answer;
    const openai = { error: { message, type: code, param: null, code } };
    json(status, seen.provider !== "anthropic" ? openai : { type: "error", error: { type: code, message } }, headers);
  } else {
    const { whole, events } = REPLIES[seen.provider](seen, answer, index);
    if (seen.body.stream) response.writeHead(200, { "content-type": "text/event-stream" }).end(events.join(""));
    else json(200, whole);
  }
}

const REPLIES = { openai: openaiReply, "openai-responses": responsesReply, anthropic: anthropicReply };
const USAGE: NonNullable<Said["usage"]> = { input: 100, output: 10 };

function openaiReply({ body }: Seen, { text, calls = [], usage: used = USAGE, stop }: Said, turn: number) {
  const tool_calls = calls.map(([name, input], at) => ({
    id: `call_${turn}_${at}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
  }));
  const usage = used && {
    prompt_tokens: used.input,
    completion_tokens: used.output,
    total_tokens: used.input + used.output,
    prompt_tokens_details: { cached_tokens: used.cached ?? 0 },
  };
  const finish_reason = stop ?? (calls.length > 0 ? "tool_calls" : "stop");
  const head = { id: `chatcmpl-${turn}`, created: 1, model: body.model };
  const message = { role: "assistant", content: text ?? null, ...(calls.length > 0 && { tool_calls }) };
  const deltas = [
    { role: "assistant", content: text ?? null },
    ...tool_calls.map((call, index) => ({ tool_calls: [{ index, ...call }] })),
  ];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason }] },
    ...(usage && body.stream_options?.include_usage ? [{ choices: [], usage }] : []),
  ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`),
  };
}

function anthropicReply({ body }: Seen, { text, calls = [], usage: given, stop }: Said, turn: number) {
  const { input, output, cached = 0 } = given ?? USAGE;
  const uses = calls.map(([name, input], at) => ({ type: "tool_use", id: `toolu_${turn}_${at}`, name, input }));
  const content = [...(text ? [{ type: "text", text }] : []), ...uses];
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
  const end = { stop_reason: stop ?? (calls.length > 0 ? "tool_use" : "end_turn"), stop_sequence: null };
  const head = { id: `msg_${turn}`, type: "message", role: "assistant", model: body.model };
  const blocks = content.flatMap((block, index) => {
    const [content_block, delta] =
      "text" in block
        ? [
            { ...block, text: "" },
            { type: "text_delta", text: block.text },
          ]
        : [
            { ...block, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
          ];
    return [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ];
  });
  const events = [
    { type: "message_start", message: { ...head, content: [], usage: { ...usage, output_tokens: 1 } } },
    ...blocks,
    { type: "message_delta", delta: end, usage: { output_tokens: output } },
    { type: "message_stop" },
  ];
  return {
    whole: { ...head, content, ...end, usage },
    events: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`),
  };
}

function responsesReply({ body }: Seen, { text, calls = [], usage: used = USAGE, stop }: Said, turn: number) {
  const content = [{ type: "output_text", text, annotations: [] }];
  const output = [
    ...(text ? [{ type: "message", id: `msg_${turn}`, role: "assistant", status: "completed", content }] : []),
    ...calls.map(([name, input], at) => ({
      id: `fc_${turn}_${at}`,
      call_id: `call_${turn}_${at}`,
      name,
      ...(input instanceof Custom
        ? { type: "custom_tool_call", input: input.text }
        : { type: "function_call", arguments: typeof input === "string" ? input : JSON.stringify(input) }),
    })),
  ];
  const usage = used && {
    input_tokens: used.input,
    input_tokens_details: { cached_tokens: used.cached ?? 0 },
    output_tokens: used.output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: used.input + used.output,
  };
  const status = stop ? "incomplete" : "completed";
  const head = { id: `resp_${turn}`, object: "response", created_at: 1, model: body.model };
  const whole = { ...head, status, incomplete_details: stop ? { reason: stop } : null, output, usage };
  const events = [
    { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
    ...output.map((item, output_index) => ({ type: "response.output_item.done", output_index, item })),
    { type: `response.${status}`, response: whole },
  ];
  return { whole, events: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`) };
}
