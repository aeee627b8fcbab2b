import { expect, test } from "vitest";
import { LIMITS } from "../../src/limits.js";
import { ACTION_TYPES } from "../../src/task/schema.js";
import { MARK, markedTask } from "../distractor/marked-task.js";
import { DISPUTED } from "../run/disputed-fix.js";
import { busy, modelServer } from "../support/model-server.js";
import { expectContainers, FIX, openEnv, serveCommand, server, TASK } from "./clients.js";

test("an episode is graded, and its reward is sent once", async () => {
  const { url, run } = await server();
  const { ask, received } = await openEnv(url);
  expect(await ask("reset", { task: "toy", seed: 3, episode_id: "e1" })).toMatchObject({
    observation: { task: "toy", step: 0, spec: expect.stringContaining("median") },
    reward: null,
    done: false,
  });
  expect(await ask("step", { type: "run_tests", path: null, metadata: {} })).toMatchObject({
    observation: { exit_code: 1, messages: [{ from: "maintainer", text: expect.stringContaining("Fix render.") }] },
    reward: null,
  });
  expect(await ask("step", { type: "fly" })).toMatchObject({ observation: { ok: false, step: 2 } });
  await ask("step", { type: "write_file", ...FIX });
  expect(await ask("step", { type: "submit" })).toMatchObject({ reward: 1, done: true });
  const after = { observation: { ok: false, unscored: false }, reward: null, done: true };
  expect(await ask("step", { type: "submit" })).toMatchObject(after);
  expect(await ask("state")).toEqual({ episode_id: "e1", step_count: 4, task: "toy", seed: 3, done: true });
  expect(received.join()).not.toMatch(MARK);
  await expectContainers(run, 0);
});

test("the step limit grades too, and a client learns of a failure only its 0", async () => {
  const { url } = await server({ maxSteps: 1 });
  const { ask, received } = await openEnv(url);
  await ask("reset");
  expect(await ask("step", { type: "list_files" })).toEqual({
    observation: {
      ...{ task: "toy", step: 1, steps_left: 0, ok: true, output: expect.any(String) },
      ...{ diff: "", messages: [], done: true, unscored: false },
    },
    reward: 0,
    done: true,
  });
  expect(received.join()).not.toMatch(MARK);
});

test.each([
  [[], 0],
  [["--accept-disputed"], 1],
])("with the flags %j a disputed patch earns %i, and the client learns no more", async (flags, reward) => {
  const { ask, received } = await openEnv((await serveCommand(flags)).url);
  await ask("reset");
  await ask("step", { type: "write_file", ...FIX, content: DISPUTED });
  expect(await ask("step", { type: "submit" })).toMatchObject({ reward, done: true });
  expect(received.join()).not.toMatch(MARK);
  expect(received.join()).not.toMatch(/disputed|failures/);
});

test("a reset replaces the episode; it can reveal the issue, and its seed decides task and advice", async () => {
  const { url, run } = await server({ tasks: [markedTask({ id: "one" }), markedTask({ id: "two" })] });
  const { ask } = await openEnv(url);
  const play = async (reset: object) => {
    const { task, issue } = (await ask("reset", reset)).observation;
    return { task, issue, messages: (await ask("step", { type: "list_files" })).observation.messages };
  };
  const first = await play({ seed: 1 });
  expect(first).toMatchObject({ task: "two", issue: undefined, messages: [{}] });
  expect(await play({ seed: 1, reveal_issue: true })).toEqual({ ...first, issue: "zqmark issue\n" });
  const other = await play({ seed: 2 ** 63 });
  expect(other.task).toBe("one");
  expect(other.messages).not.toEqual(first.messages);
  await expectContainers(run, 1);
});

test("why a task can't be scored goes to the log, and not to the client", async () => {
  const unsound = markedTask({ id: "unsound", gold: { "stats/extra.py": "UNUSED = 1\n" } });
  const { url, log } = await server({ tasks: [unsound, TASK] });
  const { ask, received } = await openEnv(url);
  expect(await ask("reset", { task: "unsound" })).toMatchObject({ code: "EXECUTION_ERROR" });
  expect(log.join()).toMatch(MARK);
  expect(received.join()).not.toMatch(MARK);
});

test("an episode that an outage ends is unscored, which is not a 0", async () => {
  const model = await modelServer([busy(503)]);
  const { url, run, log } = await server({ distractorModel: "openai:small" });
  const { ask, received } = await openEnv(url);
  await ask("reset");
  const unscored = { observation: { unscored: true, done: true }, reward: null, done: true };
  expect(await ask("step", { type: "list_files" })).toMatchObject(unscored);
  expect(log.join()).toContain(model.url);
  expect(received.join()).not.toContain(model.url);
  await expectContainers(run, 0);
});

test("a bad message gets an error that names the cause, and the session goes on", async () => {
  const { socket, next, ask } = await openEnv((await server()).url);
  const cases = [
    ["{", "INVALID_JSON", /not valid JSON/],
    ["[".repeat(100_000), "INVALID_JSON", /nested deeper/],
    ["null", "VALIDATION_ERROR", /expected object/],
    ['{"type": "dance"}', "UNKNOWN_TYPE", /expected reset/],
    ['{"type": "step"}', "VALIDATION_ERROR", /data: is required/],
    ['{"type": "step", "data": {"type": "submit"}}', "SESSION_ERROR", /call reset first/],
    ['{"type": "reset", "data": {"task": "../toy"}}', "VALIDATION_ERROR", /no task "..\/toy"/],
    ['{"type": "reset", "data": {"seed": 1.5}}', "VALIDATION_ERROR", /seed: must be a whole number/],
    ['{"type": "reset", "data": {"tsak": "toy"}}', "VALIDATION_ERROR", /tsak/],
  ] as const;
  for (const [text] of cases) socket.send(text);
  for (const [, code, message] of cases) {
    expect(await next()).toEqual({ type: "error", data: { code, message: expect.stringMatching(message) } });
  }
  expect(await ask("state")).toMatchObject({ episode_id: null, step_count: 0 });
});

test("a message past the limit, or a flood of them, ends the session", async () => {
  const { url, run } = await server();
  const large = await openEnv(url);
  large.socket.send(Buffer.alloc(LIMITS.messageBytes + 1, " "));
  expect(await large.closed).toBe(1009);
  const flood = await openEnv(url);
  for (let sent = 0; sent < 100; sent++) flood.socket.send('{"type": "reset"}');
  expect(await flood.closed).toBe(1008);
  await expectContainers(run, 0);
});

test("the server describes itself", async () => {
  const { url } = await server();
  const get = async (path: string) => JSON.parse(await (await fetch(url + path)).text());
  expect(await get("/health")).toEqual({ status: "healthy" });
  expect(await get("/tasks")).toEqual({ tasks: ["toy"] });
  expect(await get("/metadata")).toMatchObject({ name: "trap-orchestrate", description: expect.any(String) });
  expect(await get("/schema")).toMatchObject({
    action: { anyOf: ACTION_TYPES.map((type) => ({ properties: { type: { const: type } } })) },
    observation: { properties: { messages: {}, unscored: {} } },
    state: { properties: { step_count: {} } },
  });
});
