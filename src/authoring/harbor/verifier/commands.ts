import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdirSync } from "node:fs";
import { LOGS } from "../../../sandbox/sandbox.js";
import { AGENT } from "./folder.js";
import type { Shell } from "./job.js";

const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
const HOME = "/tmp/agent";

/** Starts a command as a sandbox would, in a process group of its own. `descriptors` become its 1, 2, 3 and so on. */
export function startCommand(shell: Shell, command: string, descriptors: number[], user = AGENT): ChildProcess {
  const activate = shell.activate && `{ ${shell.activate}\n} || exit\n`;
  const identity = user === AGENT ? { HOME, USER: "agent", LOGNAME: "agent" } : {};
  return spawn(SHELL, ["-c", activate + command], {
    cwd: shell.workspace,
    env: { SHELL, ...shell.env, ...identity },
    stdio: ["ignore", ...descriptors],
    uid: user,
    gid: user,
    detached: true,
  });
}

export async function endOf(
  child: ChildProcess,
  timeoutS: number,
): Promise<{ exitCode: number; limit: "time" | null }> {
  let limit: "time" | null = null;
  const timer = setTimeout(() => {
    limit = "time";
    process.kill(-(child.pid as number), "SIGKILL");
  }, timeoutS * 1000);
  const [code] = await once(child, "exit").finally(() => clearTimeout(timer));
  return { exitCode: code ?? 137, limit };
}

/** The signal comes from the agent's own user, so it reaches all of that user's processes in the container and no other. */
export function endAgentProcesses(): void {
  spawnSync("/bin/sh", ["-c", "kill -9 -1"], { uid: AGENT, gid: AGENT });
}

/** Removes what the agent has outside the workspace, and gives it an empty home. */
export function resetScratch(): void {
  for (const folder of ["/tmp", "/var/tmp", "/dev/shm"].filter((each) => existsSync(each))) {
    runAsRoot(
      "find",
      folder,
      "-mindepth",
      "1",
      "-maxdepth",
      "1",
      "-user",
      String(AGENT),
      "-exec",
      "rm",
      "-rf",
      "{}",
      "+",
    );
  }
  runAsRoot("rm", "-rf", HOME, LOGS);
  mkdirSync(LOGS);
  mkdirSync(HOME);
  chownSync(HOME, AGENT, AGENT);
}

export function runAsRoot(program: string, ...args: string[]): void {
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
  const { status, error } = spawnSync(program, args, { env, stdio: "inherit" });
  if (status !== 0) throw error ?? new Error(`${program} ${args.join(" ")} ended with exit code ${status}`);
}
