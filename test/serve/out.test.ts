import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readPatch, readRun } from "../../src/store/read.js";
import { cli } from "../support/cli.js";
import { readJsonFile } from "../support/runs.js";
import { scratch } from "../support/scratch.js";
import { FIX, mcp, openEnv, overHttp, serveCommand, TASK } from "./clients.js";

const WRITE = { type: "write_file", ...FIX };

async function outcomes(dir: string) {
  const { results } = await readRun(dir);
  return results.map(({ evaluation: { verdict, episode } }) => [episode?.agent, verdict, episode?.stop_reason]);
}

test("served episodes are stored as a run that verifies, those that a client leaves too", async () => {
  const out = join(scratch(), "run");
  const first = await serveCommand(["--out", out, "--label", "trainee"]);
  const { ask, socket } = await openEnv(first.url);
  await ask("reset");
  await ask("reset");
  await ask("step", WRITE);
  expect(await ask("step", { type: "submit" })).toMatchObject({ reward: 1 });
  const { call } = await mcp(overHttp(first.url));
  await call("reset");
  expect(await call("submit")).toMatchObject({ reward: 0 });
  await ask("reset", { reveal_issue: true });
  await ask("step", { type: "list_files" });
  await ask("reset");
  await ask("step", WRITE);
  socket.terminate();
  const stored = [
    ["trainee", "repaired", "submitted"],
    ["trainee", "failed", "submitted"],
    ["trainee (issue shown)", "failed", "agent_exited"],
    ["trainee", "repaired", "agent_exited"],
  ];
  await expect.poll(() => outcomes(out), { timeout: 120_000 }).toEqual(stored);
  first.child.kill();
  await first.child;
  expect(readJsonFile(out, "summary.json").agents[0]).toMatchObject({ agent: "trainee", scored: 3, repaired: 2 });
  expect(existsSync(join(out, "report.html"))).toBe(true);
  const verified = await cli(["verify", out, "--tasks", TASK, "--replay"]);
  expect(verified).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("All 4 results hold.") });

  const again = ["serve", "--tasks", TASK, "--port", "0", "--out", out];
  expect(await cli(again)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("holds a run already") });
  const changed = await cli([...again, "--resume", "--distractor", "off"]);
  expect(changed).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--distractor was misleading") });

  // An episode that the server's own end cuts short is nobody's score, and keeps its patch.
  const second = await serveCommand(["--out", out, "--label", "trainee", "--resume"]);
  const client = await openEnv(second.url);
  await client.ask("reset");
  await client.ask("step", WRITE);
  second.child.kill();
  await second.child;
  expect(await outcomes(out)).toEqual([...stored, ["trainee", "unscored", "agent_exited"]]);
  expect(String(await readPatch(out, (await readRun(out)).manifest.episodes[4]?.id ?? ""))).toContain("+    middle");
});
