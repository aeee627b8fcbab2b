import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { type Agent, AgentStop, type Episode } from "../episode/agent.js";
import { InputError } from "../errors.js";
import { abortable } from "../retry.js";
import { converse } from "./json-lines.js";

/** How long a process has to leave by itself once the episode is over. */
const GRACE_MS = 2000;

/** `exec:COMMAND`: a trusted process on the host, one for each episode. */
export function processAgent(name: string, command: string, stallSeconds: number): Agent {
  return { name, settings: { stall_seconds: stallSeconds }, play: (episode) => play(episode, command, stallSeconds) };
}

async function play(episode: Episode, command: string, stallSeconds: number): Promise<void> {
  const env = {
    TRAP_ORCHESTRATE_TASK: episode.task.id,
    TRAP_ORCHESTRATE_ATTEMPT: String(episode.attempt),
    TRAP_ORCHESTRATE_SEED: String(episode.seed),
  };
  // In a process group of its own, so that all that it starts can be ended with it.
  const child = execa(command, { shell: true, detached: true, buffer: false, reject: false, env });
  const endGroup = () => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
  };
  // A background child would otherwise hold the pipe open.
  child.on("exit", endGroup);
  episode.signal.addEventListener("abort", endGroup);
  let [stderr, acted] = ["", false];
  child.stderr.on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-4000);
  });
  child.stdin.on("error", () => {});
  const output = (async function* () {
    for await (const chunk of child.stdout) {
      acted = true;
      yield chunk as Buffer;
    }
  })();

  try {
    const finished = await converse(episode, { output, write: (line) => void child.stdin.write(line) }, stallSeconds);
    child.stdin.end();
    const exit = await abortable(Promise.race([child, sleep(GRACE_MS, undefined, { ref: false })]), episode.signal);
    if (finished || !exit || exit.exitCode === 0) return;
    if (!acted && (exit.exitCode === 126 || exit.exitCode === 127)) {
      throw new InputError(`--agent exec:${command}: the command could not be started: ${stderr.trim()}`);
    }
    throw new AgentStop(
      "agent_crashed",
      `the agent ended with ${exit.signal ?? `exit code ${exit.exitCode}`}\n${stderr}`.trim(),
    );
  } finally {
    endGroup();
    episode.signal.removeEventListener("abort", endGroup);
    child.stdout.destroy();
  }
}
