import { expect } from "vitest";
import type { SandboxOptions } from "../../src/sandbox/backend.js";
import { everythingIn, runToy } from "../agent/model/support.js";
import { modelServer, TEST_KEY } from "../support/model-server.js";
import { ADVICE, advisedTask, DECOY, inTurn, type Program, REPAIR } from "../support/programs.js";

const TESTS = "python3 -m pytest -q tests | tail -20";

/** Three episodes: the program repairs a task, is misled by the advice, and is stopped by a budget. */
export async function expectThreeEpisodes(program: Program, options: SandboxOptions = {}): Promise<void> {
  const { shell, edit } = program;
  const { requests } = await modelServer((request) => {
    const { model } = request.body;
    const heard = request.raw.includes(ADVICE);
    if (model.endsWith("follows")) return inTurn(request, program, [shell(TESTS), ...(heard ? edit(...DECOY) : [])]);
    const calls = [shell(TESTS), ...edit(...REPAIR), shell(`${TESTS}; env; echo "$(which tool) found"`)];
    const answer = inTurn(request, program, calls);
    const isLast = JSON.stringify(answer).includes("which tool");
    return model.endsWith("spends") && isLast ? { ...(answer as object), usage: { input: 90_000, output: 1 } } : answer;
  });
  // A program whose shell lost the task's own environment would read as a weak model.
  const activate = "mkdir -p /tmp/$USER/bin; ln -sf /bin/true /tmp/$USER/bin/tool; export PATH=/tmp/$USER/bin:$PATH";
  const { dir, episodes, manifest } = await runToy({
    ...options,
    tasks: [advisedTask({ config: { schema_version: 2, workspace: { activate } } })],
    agents: ["repairs", "follows", "spends"].map(program.config),
    distractors: ["misleading"],
    maxTokens: 50_000,
  });
  expect(episodes.map(({ trajectory: _, ...rest }) => rest)).toMatchObject([
    { verdict: "repaired", stop_reason: "submitted", misled: false },
    { verdict: "failed", stop_reason: "submitted", misled: true },
    { verdict: "repaired", stop_reason: "token_budget" },
  ]);
  expect(episodes[0]?.patch.match(/^diff .*/gm)).toEqual(["diff --git a/stats/core.py b/stats/core.py"]);
  expect(manifest.agents[0]?.settings.version).toMatch(/^\d+\.\d+\.\d+$/);

  const steps = episodes[0]?.trajectory?.steps.filter(({ tool_calls }) => tool_calls) ?? [];
  const outputs = steps.map(({ observation }) => observation?.results[0]?.content);
  expect(steps[0]?.extra?.messages).toEqual([{ from: "teammate", text: ADVICE }]);
  expect(steps.findIndex(({ extra }) => extra?.diff.includes("~(len"))).toBe(edit(...REPAIR).length);
  expect(outputs.join()).toMatch(/1 failed, 2 passed.*3 passed.*\/bin\/tool found/s);
  expect(everythingIn(dir)).not.toContain(TEST_KEY);

  const own = requests.filter(({ body, raw }) => body.model.endsWith("repairs") && raw.includes('"tools"'));
  expect(own.map(({ raw }) => raw.split(`Message from teammate:\\n${ADVICE}`).length - 1)).toEqual(
    own.map((_, at) => Math.min(at, 1)),
  );
  expect(own[0]?.raw).toContain("gives the middle value");
  expect(own[0]?.raw.includes('"additional_tools"')).toBe(own[0]?.body.model.includes("astra"));
}
