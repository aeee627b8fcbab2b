// What a shipped agent costs. The figures of docs/shipped-agents.md are those that this file prints.
import { expect, test } from "vitest";
import { readProgram } from "../../src/agent/inside/program.js";
import { packagePath } from "../../src/package.js";
import { runToy } from "../agent/model/support.js";
import { modelServer } from "../support/model-server.js";
import { inTurn, PROGRAMS, type Program, REPAIR } from "../support/programs.js";

const PEAK_KB = "grep -h VmHWM /proc/[0-9]*/status | sort -nk2 | tail -1";
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

test.each([
  ["Claude Code", "images/agents/claude-code"],
  ["Codex, with tools in the request", "images/agents/codex"],
  ["mini-swe-agent on Chat Completions", "images/agents/mini-swe-agent"],
  ["opencode", "examples/opencode"],
] as const)("%s fits in the memory that is added for it", async (name, folder) => {
  const program: Program = PROGRAMS[name];
  const { requests } = await modelServer((request) =>
    inTurn(request, program, [...program.edit(...REPAIR), program.shell(PEAK_KB)]),
  );
  const { episodes } = await runToy({ agents: [program.config("m")], attempts: 3, parallel: 1 });
  const asked = requests.filter(({ raw }) => raw.includes('"tools"')).map(({ at }) => performance.timeOrigin + at);
  const began = episodes.map(({ trajectory }) => Date.parse(trajectory?.steps[0]?.timestamp ?? ""));
  const startUp = median(began.map((start) => (asked.find((at) => at > start) as number) - start));
  const peaks = episodes.map(({ trajectory }) => Number(/VmHWM:\D+(\d+)/.exec(JSON.stringify(trajectory))?.[1]) / 1024);
  console.log(`${name}: first request after ${(startUp / 1000).toFixed(1)} s; ${median(peaks).toFixed(0)} MB`);
  expect(Math.max(...peaks)).toBeLessThan(readProgram(packagePath(folder), undefined).memory_mb);
});

test("16 episodes of Claude Code run at once", async () => {
  const program: Program = PROGRAMS["Claude Code"];
  // No episode gets its first turn until all of them are waiting for one.
  let release = () => {};
  const allAreWaiting = new Promise<void>((resolve) => {
    release = resolve;
  });
  let waiting = 0;
  await modelServer(async (request) => {
    if (request.raw.includes('"Bash"')) {
      if (++waiting === 16) release();
      await allAreWaiting;
    }
    return inTurn(request, program, program.edit(...REPAIR));
  });
  const { episodes } = await runToy({ agents: [program.config("m")], attempts: 16, parallel: 16, maxSeconds: 900 });
  expect(episodes).toMatchObject(Array(16).fill({ verdict: "repaired", stop_reason: "submitted" }));
  const longest = Math.max(...episodes.map(({ trajectory }) => trajectory?.extra.duration_s ?? 0));
  console.log(`The longest of 16 episodes at once took ${longest.toFixed(0)} s`);
});
