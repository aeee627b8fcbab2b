import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { agentImage, relayedSpec } from "../../../src/agent/container/image.js";
import { agentFromSpec } from "../../../src/agent/spec.js";
import { InputError } from "../../../src/errors.js";
import { packagePath } from "../../../src/package.js";
import type { RunnerOptions } from "../../../src/run/runner.js";
import type { ContainerSpec } from "../../../src/sandbox/backend.js";
import { baseImage } from "../../../src/sandbox/base-image.js";
import { containersOf, usePool, withEngine } from "../../support/engine.js";
import { busy, modelServer, TEST_KEY } from "../../support/model-server.js";
import { newOut, runIdOf } from "../../support/runs.js";
import { scratch, writeFiles } from "../../support/scratch.js";
import { treeOf } from "../../support/tasks.js";
import { everythingIn, runToy } from "../model/support.js";

const shared = usePool();
const SCRIPTED = `image:${packagePath("test/agent/container/scripted")}`;
const SSE = { "content-type": "text/event-stream" };

/** Each attempt plays one function of scripted/agent.py. */
async function play(scenarios: string[], options: RunnerOptions = {}) {
  const agents = [SCRIPTED];
  const run = await runToy({
    agents,
    agentModel: `openai:${scenarios}`,
    attempts: scenarios.length,
    requestsPerMinute: 60_000,
    ...options,
  });
  const reports = run.episodes.map(({ trajectory }) => {
    const submit = trajectory?.steps
      .flatMap((step) => step.tool_calls ?? [])
      .find((call) => call.function_name === "submit");
    return JSON.parse(String(submit?.arguments.message ?? null));
  });
  return { ...run, reports };
}

test("an agent runs locked down, and reaches its model, and nothing else, through the gateway", async () => {
  const { requests } = await modelServer(({ body }) => {
    const text = body.messages[0].content;
    if (text === "deny") return { status: 401, message: `Not with ${TEST_KEY}` };
    if (text === "cut")
      return { raw: (response) => response.writeHead(200, SSE).write("data: {}\n\n", () => response.destroy()) };
    if (text !== "drip") return text;
    const rest = 'data: {"choices":[],"usage":{"prompt_tokens":7000,"completion_tokens":900}}\n\ndata: [DONE]\n\n';
    return {
      raw: (response) =>
        response.writeHead(200, SSE).write('data: {"n":1}\n\n', () => sleep(300).then(() => response.end(rest))),
    };
  });
  const { episodes, reports, dir, manifest } = await play(["look", "talk"]);
  expect(episodes).toMatchObject(Array(2).fill({ verdict: "repaired", stop_reason: "submitted" }));
  expect(reports[0].uid).toBeGreaterThan(0);
  expect(reports[0]).toMatchObject({
    capabilities: [0, 0, 0],
    interfaces: ["lo"],
    routes: [],
    env: { FROM_IMAGE: "kept", TRAP_ORCHESTRATE_TASK: "toy", OPENAI_API_KEY: "unused" },
    folder: "/agent",
    workspace: [],
    readOnly: true,
    ownsHome: true,
    relayIsClosed: [true, true],
  });
  expect(reports[1]).toEqual({
    echoes: ["a", "b", "c", "d"],
    denied: [401, expect.stringContaining("Not with [redacted]")],
    first: 'data: {"n":1}\n',
    cut: true,
    chunked: 200,
    otherPath: 404,
  });
  // The agent hung up on the stream before its usage came.
  expect(episodes[1]?.usage?.input_tokens).toBeGreaterThan(7500);
  for (const { url, headers } of requests) {
    expect([url, headers.authorization, headers["openai-organization"]]).toEqual([
      "/v1/chat/completions",
      `Bearer ${TEST_KEY}`,
      undefined,
    ]);
  }
  expect(everythingIn(dir)).not.toContain(TEST_KEY);
  expect(manifest.agents[0]?.settings).toMatchObject({
    image_id: expect.stringMatching(/^sha256:/),
    model: "look,talk",
  });
  expect(await containersOf(manifest.id)).toEqual([]);
});

test("a crash, an exit, a flood and a spent budget each have their stop reason, and the patch is graded", async () => {
  await modelServer(["OK"]);
  const { episodes } = await play(["crash", "leave", "flood", "spend"], { maxTokens: 300 });
  expect(episodes).toMatchObject([
    { verdict: "repaired", stop_reason: "agent_crashed", detail: expect.stringMatching(/exit code 1\n.*last words$/s) },
    { verdict: "repaired", stop_reason: "agent_exited" },
    { verdict: "repaired", stop_reason: "agent_flooded" },
    { verdict: "repaired", stop_reason: "token_budget", usage: { input_tokens: 300, output_tokens: 30 } },
  ]);
  expect(episodes[0]?.detail?.length).toBeLessThan(4100);
});

test("a silent agent stalls, one that waits for its model doesn't, and a service that is down is not its fault", async () => {
  let down = false;
  await modelServer(({ body }) => {
    const text = body.messages[0].content;
    down ||= text === "outage";
    return text === "slow" ? sleep(4500, "OK") : down ? busy(503) : "OK";
  });
  const { episodes } = await play(["stall", "wait", "outage"], { stallSeconds: 4 });
  expect(episodes).toMatchObject([
    { verdict: "repaired", stop_reason: "agent_stalled" },
    { verdict: "repaired", stop_reason: "submitted" },
    { verdict: "unscored", stop_reason: "infrastructure_failed" },
  ]);
});

test("an agent is not blamed for a container that is killed from outside", async () => {
  const out = newOut();
  await modelServer(async ({ probe }) => {
    if (probe) return "OK";
    const own = (await containersOf(await runIdOf(out))).find(({ Command }) => Command.includes("/.relay-"));
    await withEngine((engine) => engine.docker.getContainer(own?.Id as string).kill());
    return "OK";
  });
  const { episodes } = await play(["wait"], { out });
  expect(episodes).toMatchObject([{ verdict: "unscored", detail: expect.stringContaining("container was lost") }]);
});

test("an agent that uses up its container's memory is graded on its patch so far", async () => {
  await modelServer(["OK"]);
  const agent = await agentFromSpec(SCRIPTED, [], { agentModel: "openai:hog" });
  const { container } = agent;
  agent.container = (task) => ({ ...(container?.(task) as ContainerSpec), memoryMb: 64 });
  const { episodes } = await runToy({ agents: [agent] });
  const detail = expect.stringMatching(/SIGKILL|container died/);
  expect(episodes).toMatchObject([{ verdict: "repaired", stop_reason: "agent_crashed", detail }]);
});

test("an image needs no Python, nothing of it is loaded into the relay, and --resume notices that it changed", async () => {
  const { images } = shared.pool.backend;
  const { reference } = await baseImage(images, "python");
  const dockerfile = (action: string) => `FROM ${reference} AS full
RUN mkdir /bare && cp --parents -L /bin/sh $(ldd /bin/sh | grep -o '/[^ ]*') /bare && echo /listed.so > /list
FROM scratch
COPY --from=full /bare /
COPY --from=full /list /etc/ld.so.preload
ENV LD_PRELOAD=/named.so PYTHONHOME=/nowhere
CMD ["/bin/sh", "-c", "read first; echo '{\\"type\\": \\"${action}\\"}'; read second"]
`;
  const folder = writeFiles(scratch(), { Dockerfile: dockerfile("submit") });
  const { episodes, dir } = await runToy({ agents: [`image:${folder}`] });
  expect(episodes).toMatchObject([{ verdict: "failed", stop_reason: "submitted" }]);

  // The loader complains on stderr of each library that it is told to preload and can't find.
  const spec = await relayedSpec(
    images,
    await agentImage(images, folder, treeOf({ Dockerfile: dockerfile("submit") })),
  );
  const container = await shared.pool.backend.start(spec);
  await container.stdout[Symbol.asyncIterator]().next();
  expect(container.stderr()).toBe("");
  container.remove();

  writeFiles(folder, { Dockerfile: dockerfile("list_files") });
  await expect(runToy({ agents: [`image:${folder}`], out: dir, resume: true })).rejects.toThrow(/image_id was/);
});

test("an image is also taken by its name, and one that can't be an agent is refused", async () => {
  const { images } = shared.pool.backend;
  const build = async (text: string) =>
    `image:${(await agentImage(images, "", treeOf({ Dockerfile: text }))).reference}`;
  const refusals: [string, RegExp][] = [
    [await build('ONBUILD RUN true\nCMD ["true"]\n'), /ONBUILD/],
    [await build("CMD []\n"), /no ENTRYPOINT or CMD/],
    [`image:${writeFiles(scratch(), { Dockerfile: "COPY absent /\n" })}`, /could not build.*absent/s],
    [`image:${scratch()}`, /has no Dockerfile/],
    ["image:./absent", /neither a folder nor/],
  ];
  for (const [agent, cause] of refusals) {
    const run = runToy({ agents: [agent] });
    await expect(run).rejects.toThrow(InputError);
    await expect(run).rejects.toThrow(cause);
  }
});

test("a refused key stops the run before any episode", async () => {
  const { requests } = await modelServer([{ status: 401 }]);
  await expect(play(["leave"])).rejects.toThrow(/refused the key/);
  expect(requests).toHaveLength(1);
});
