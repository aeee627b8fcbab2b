import { inspect } from "node:util";
import { describe, expect, test, vi } from "vitest";
import { InfrastructureError, InputError } from "../../src/errors.js";
import { checkModel, complete, RequestRejected } from "../../src/model/complete.js";
import { busy, modelServer, TEST_KEY } from "../support/model-server.js";

const ASK = { system: "Be brief.", prompt: "Hello?" };
const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe.each(["openai", "openai-responses", "anthropic"])("%s", (provider) => {
  const spec = `${provider}:m`;

  test("gives the text and the tokens, cached ones included", async () => {
    const { requests } = await modelServer([{ text: "Hi.", usage: { input: 70, output: 3, cached: 50 } }]);
    const usage = { input_tokens: 70, output_tokens: 3, cost_usd: null };
    expect(await complete(spec, ASK)).toEqual({ text: "Hi.", usage });
    expect(requests).toMatchObject([
      provider !== "anthropic"
        ? {
            url: provider === "openai" ? "/v1/chat/completions" : "/v1/responses",
            headers: { authorization: `Bearer ${TEST_KEY}` },
          }
        : { url: "/v1/messages", headers: { "x-api-key": TEST_KEY, "anthropic-version": "2023-06-01" } },
    ]);
  });

  test("tries again after rate limits and server errors", async () => {
    const { requests } = await modelServer([busy(429), busy(500), busy(529), "Hi."]);
    expect((await complete(spec, ASK)).text).toBe("Hi.");
    expect(requests).toHaveLength(4);
  });

  test.each([429, 500])("blames the service for a lasting %i", async (status) => {
    await modelServer([busy(status)]);
    await expect(complete(spec, ASK)).rejects.toThrow(InfrastructureError);
  });

  test.each([
    [401, /refused the key.*_API_KEY/],
    [403, /refused the key.*_API_KEY/],
    [404, /no model named m/],
  ])("takes %i for bad input, without retries and without the key", async (status, cause) => {
    const { requests } = await modelServer([{ status, message: `Not with ${TEST_KEY}.` }]);
    const error = await failureOf(complete(spec, ASK));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(cause);
    expect(inspect(error, { depth: 9 })).not.toContain(TEST_KEY);
    expect(requests.map(({ probe }) => probe)).toEqual([false, true]);
  });

  test.each([400, 401, 403, 404, 413, 500])(
    "blames the request for a %i that a harmless one doesn't get",
    async (status) => {
      await modelServer(({ probe }) => (probe ? "OK" : busy(status)));
      await expect(complete(spec, ASK)).rejects.toThrow(RequestRejected);
    },
  );
});

test.each([{ "retry-after": "0.9" }, { "retry-after-ms": "900" }])("waits as %o asks", async (headers) => {
  const { requests } = await modelServer([{ status: 429, headers: headers as never }, "Hi."]);
  await complete("openai:m", ASK);
  expect(requests.map(({ at }) => at).reduce((first, second) => second - first)).toBeGreaterThan(850);
});

test("gives up at once when asked to wait for an hour", async () => {
  const date = new Date(Date.now() + 3_600_000).toUTCString();
  const { requests } = await modelServer([{ status: 429, headers: { "retry-after": date } }]);
  await expect(complete("openai:m", ASK)).rejects.toThrow(InfrastructureError);
  expect(requests).toHaveLength(1);
});

test("tries again after a cut reply, and after a page that is no answer", async () => {
  await modelServer([
    { raw: (response) => response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy()) },
    { raw: (response) => response.writeHead(200, { "retry-after": "0" }).end("<html>") },
    "Hi.",
  ]);
  expect((await complete("openai:m", ASK)).text).toBe("Hi.");
});

test("a spent quota is bad input, not a rate limit", async () => {
  await modelServer([{ status: 429, code: "insufficient_quota", message: "Check your plan." }]);
  await expect(complete("openai:m", ASK)).rejects.toThrow(/refuses every request.*Check your plan/);
});

test("follows no redirect", async () => {
  const elsewhere = await modelServer(["Hi."]);
  await modelServer([{ status: 307, headers: { location: `${elsewhere.url}/chat/completions` } }]);
  await expect(complete("openai:m", ASK)).rejects.toThrow(/HTTP 307/);
  expect(elsewhere.requests).toEqual([]);
});

test("leaves out the seed for a server that doesn't know it", async () => {
  await modelServer(({ body }) => ("seed" in body ? { status: 422, message: "Unknown field: seed" } : "Hi."));
  expect((await complete("openai:m", { ...ASK, seed: 1 })).text).toBe("Hi.");
});

test("estimates the tokens that a server doesn't report", async () => {
  await modelServer([{ text: "word ".repeat(80), usage: null }]);
  const { usage } = await complete("openai:m", ASK);
  expect(usage.input_tokens).toBeGreaterThan(10);
  expect(usage.output_tokens).toBeGreaterThanOrEqual(100);
});

test("stops waiting when its signal fires", async () => {
  const stop = new AbortController();
  await modelServer(() => {
    stop.abort(new Error("enough"));
    return { status: 429, headers: { "retry-after": "200" } };
  });
  await expect(complete("openai:m", { ...ASK, signal: stop.signal })).rejects.toThrow("enough");
});

test("a server of one's own needs no key, and a URL's credentials and query are sent but never shown", async () => {
  const { url, requests } = await modelServer((seen) => ({
    status: 401,
    message: `${seen.url} ${seen.headers.authorization}`,
  }));
  vi.stubEnv("OPENAI_API_KEY", "");
  vi.stubEnv("OPENAI_BASE_URL", `${url.replace("//", "//me:hunter2@")}/?token=open-sesame`);
  const { message } = await failureOf(complete("openai:m", ASK));
  const basic = btoa("me:hunter2");
  expect(requests[0]).toMatchObject({
    url: "/v1/chat/completions?token=open-sesame",
    headers: { authorization: `Basic ${basic}` },
  });
  expect(message).toContain(url);
  expect(message).not.toMatch(new RegExp(`hunter2|open-sesame|${basic}`));
});

test("a dummy key leaves the reply as it is, and a real one doesn't", async () => {
  await modelServer([`tests/test_a.py ${TEST_KEY}`]);
  expect((await complete("openai:m", ASK)).text).toBe("tests/test_a.py [redacted]");
  for (const word of ["test", "placeholder"]) {
    await modelServer([`${word} = 1`]);
    vi.stubEnv("OPENAI_API_KEY", word);
    expect((await complete("openai:m", ASK)).text).toBe(`${word} = 1`);
  }
});

test("a proxy is used for any address but loopback", async () => {
  const service = await modelServer(["direct"]);
  const proxy = await modelServer(["by proxy"]);
  const tunnels: string[] = [];
  proxy.server.on("connect", (request, socket) => {
    tunnels.push(request.url ?? "");
    socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n");
  });
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(name, new URL(proxy.url).origin);
  const askAt = (url: string) => {
    vi.stubEnv("OPENAI_BASE_URL", url);
    return complete("openai:m", ASK);
  };
  expect((await askAt(service.url)).text).toBe("direct");
  expect((await askAt("http://model.invalid/v1")).text).toBe("by proxy");
  expect(proxy.requests.map(({ url }) => url)).toEqual(["http://model.invalid/v1/chat/completions"]);
  await expect(askAt("https://model.invalid/v1")).rejects.toThrow(/HTTP 403/);
  expect(tunnels[0]).toBe("model.invalid:443");
});

test.each([
  ["gemini:m", {}, /expected openai:MODEL/],
  ["openai:", {}, /expected openai:MODEL/],
  ["openai:m", { OPENAI_BASE_URL: "", OPENAI_API_KEY: " " }, /OPENAI_API_KEY is not set/],
  ["anthropic:m", { ANTHROPIC_BASE_URL: "", ANTHROPIC_API_KEY: "" }, /ANTHROPIC_API_KEY is not set/],
  ["openai:m", { OPENAI_BASE_URL: "localhost:8080" }, /OPENAI_BASE_URL: expected a URL/],
  ["openai:m", { OPENAI_API_KEY: "two\nlines" }, /^OPENAI_API_KEY: holds a character that no key has$/],
])("checkModel refuses %s with %o", async (spec, env, cause) => {
  await modelServer([]);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  expect(() => checkModel(spec)).toThrow(cause);
});
