/** Something the user gave is wrong: a task, a flag, a key. The message names it and the cause. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** The engine can't enforce a sandbox's limits, and the user has not allowed that. */
export class MissingLimitsError extends InputError {
  override readonly name: string = "MissingLimitsError";
}

/** The engine, the cluster or a model's service failed. Never the agent's fault, and worth another try. */
export class InfrastructureError extends Error {
  override readonly name: string = "InfrastructureError";
}

/** No engine or cluster answers. */
export class NoEngineError extends InfrastructureError {
  override readonly name: string = "NoEngineError";
}

/** The task can't be scored as it stands, so trying again won't help. */
export class TaskError extends Error {
  override readonly name: string = "TaskError";
}

/** Whether an error is nobody's score: it makes an episode `unscored`, and lets the run go on. */
export function isUnscorable(error: unknown): error is InfrastructureError | TaskError {
  return error instanceof InfrastructureError || error instanceof TaskError;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The code of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
