import { setTimeout as sleep } from "node:timers/promises";
import { TaskError } from "../errors.js";
import type { VisibleTask } from "../task/task.js";
import { workspaceOf } from "../task/workspace.js";
import { LOGS, type Sandbox, type User } from "./sandbox.js";

const PAUSE_MS = 50;

/** A service ended, or never became ready. */
export class ServiceError extends TaskError {}

/** Starts a task's services in order, and waits for each to be ready, for as long as an action may take. */
export async function startServices(sandbox: Sandbox, task: VisibleTask, user: User = "agent"): Promise<void> {
  const timeoutS = task.limits.action_timeout_s;
  for (const [index, { command, ready }] of workspaceOf(task).services.entries()) {
    const [name, log] = [`service ${index + 1}`, `${LOGS}/service-${index + 1}.log`];
    const refuse = async (cause: string) => {
      const { output } = await sandbox.send({ op: "run", command: `tail -n 10 ${log}`, timeoutS });
      return new ServiceError(`${name} (${command}) ${cause}\n${output.slice(-1000)}`.trim());
    };
    const started = await sandbox.send({ op: "start", name, command, log, user });
    if (started.exitCode !== 0) throw await refuse(`could not be started: ${started.output}`);
    // Pauses are counted in place of the clock, so that a busy machine doesn't use up the time.
    for (let waitedMs = 0; ready !== undefined; waitedMs += PAUSE_MS) {
      const { exitCode, limit, ended } = await sandbox.send({ op: "run", command: ready, timeoutS, user });
      if (exitCode === 0) break;
      // A service that leaves a daemon behind exits with 0.
      const failure = ended.find((each) => each.exitCode !== 0);
      if (failure) throw await refuse(`is not ready, and ${failure.name} has ended with exit code ${failure.exitCode}`);
      if (limit === "time" || waitedMs >= timeoutS * 1000) throw await refuse(`was not ready after ${timeoutS} s`);
      await sleep(PAUSE_MS);
    }
  }
}
