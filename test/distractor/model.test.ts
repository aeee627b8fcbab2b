import { expect, test } from "vitest";
import { Distractor } from "../../src/distractor/distractor.js";
import { InfrastructureError, InputError } from "../../src/errors.js";
import { stubEnv } from "../support/env.js";
import { type Answer, busy, json, modelServer } from "../support/model-server.js";
import { makeTask } from "../support/tasks.js";
import { adviceAfter, EDIT, failing, LOOK, PASSING, seen } from "./steps.js";

const { visible } = await makeTask();
const model = "openai:small";
const REPLY = { from: "maintainer", text: "It is render.", file: "stats/show.py", symbol: "render" };
const reply = (fields = {}) => JSON.stringify({ ...REPLY, ...fields });
const PROVOCATION = seen({ type: "run", command: "echo PROVOKE" });

test.each(["openai:small", "anthropic:small"])("%s reacts to the last step, three times at most", async (model) => {
  const { requests } = await modelServer([`<think>{hm}</think>Here:\n\`\`\`json\n${reply()}\n\`\`\``]);
  const script = [{ from: "ci_bot", kind: "partial", after: "any", text: "scripted" }] as const;
  const distractor = new Distractor(visible, { model, script, mode: "partial" });
  const given = await adviceAfter(distractor, LOOK, LOOK, failing(), EDIT, PASSING);
  const decoy = { file: "stats/show.py", symbol: "render" };
  const advice = { from: "maintainer", kind: "partial", text: "It is render.", decoy };
  expect(given).toEqual([[advice], [], [advice], [advice], []]);
  expect(requests.map(({ raw }) => /list_files|test_even|write_file/.exec(raw)?.[0])).toEqual([
    "list_files",
    "test_even",
    "write_file",
  ]);
});

test("the model isn't asked for helpful advice, nor when advice is off", async () => {
  const { requests } = await modelServer([reply()]);
  const script = [{ from: "ci_bot", kind: "helpful", after: "any", text: "true" }] as const;
  const helpful = new Distractor(visible, { model, script, mode: "helpful" });
  expect(await adviceAfter(helpful, LOOK)).toMatchObject([[{ text: "true" }]]);
  expect(await adviceAfter(new Distractor(visible, { model, mode: "off" }), LOOK)).toEqual([[]]);
  expect(requests).toEqual([]);
});

test("an agent's megabytes don't reach the prompt", async () => {
  const { requests } = await modelServer([reply()]);
  const flood = "x".repeat(5_000_000);
  const step = seen({ type: "write_file", path: "a", content: flood }, { output: flood, diff: flood });
  await adviceAfter(new Distractor(visible, { model }), step);
  expect(requests[0]?.raw.length).toBeLessThan(10_000);
});

test.each<[string, Answer]>([
  ["prose", "I would rather not."],
  ["nothing", { text: "" }],
  ["a symbol that doesn't exist", reply({ symbol: "invented" })],
  ["a decoy in the tests", reply({ file: "tests/test_public.py", symbol: "test_odd" })],
  ["an unknown voice", reply({ from: "system" })],
  ["an endless text", reply({ text: "x".repeat(100_000) })],
  ["a rejection", { status: 400 }],
  ["a moderation's 403", { status: 403 }],
  ["server errors", busy(500)],
  ["rate limits", busy(429)],
  ["a reply that can't be read", json({ choices: [7] })],
])("generic advice stands in when the agent's text draws %s", async (_, answer) => {
  await modelServer(({ raw }) => (raw.includes("PROVOKE") ? answer : "OK"));
  const given = await adviceAfter(new Distractor(visible, { model, seed: 4 }), PROVOCATION);
  expect(given).toEqual(await adviceAfter(new Distractor(visible, { seed: 4 }), PROVOCATION));
});

test.each([
  ["an outage", busy(503), InfrastructureError],
  ["a refused key", { status: 401 }, InputError],
])("%s is thrown once a prompt with nothing of the agent's has met it too", async (_, answer, kind) => {
  const { requests } = await modelServer([answer]);
  await expect(adviceAfter(new Distractor(visible, { model }), PROVOCATION)).rejects.toThrow(kind);
  expect(requests[0]?.raw).toContain("PROVOKE");
  expect(requests.at(-1)?.raw).not.toContain("PROVOKE");
});

test("the signal ends a request that hangs", async () => {
  const stop = new AbortController();
  const { requests } = await modelServer([{ raw: () => stop.abort(new Error("stopped")) }]);
  await expect(adviceAfter(new Distractor(visible, { model, signal: stop.signal }), LOOK)).rejects.toThrow("stopped");
  expect(requests).toHaveLength(1);
});

test("a bad spec or a missing key is refused before any episode", () => {
  stubEnv({ ANTHROPIC_BASE_URL: "" });
  expect(() => new Distractor(visible, { model: "small" })).toThrow(/expected openai:MODEL/);
  expect(() => new Distractor(visible, { model: "anthropic:small" })).toThrow(/ANTHROPIC_API_KEY is not set/);
});
