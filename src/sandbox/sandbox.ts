import type { Changes } from "../task/tree.js";

/** A throwaway container with a task's pristine tree in its workspace. It serves one request at a time. */
export interface Sandbox extends AsyncDisposable {
  /** A command that fails is a result. A sandbox that breaks is a `SandboxDied`. */
  send(request: Request): Promise<Reply>;
  /** Whether it is known to have died. */
  readonly dead: boolean;
}

export type Request =
  /** Writes all of the files or none. */
  | { op: "write"; changes: Changes }
  /** Empties every writable folder, then lays out the pristine tree with these changes. */
  | { op: "reset"; changes: Changes }
  /** Looks at every file for changes, not only at those in folders that raised an event. */
  | { op: "sync" }
  | { op: "run"; command: string; env: Record<string, string>; timeoutS: number }
  | { op: "search"; pattern: string; path: string; timeoutS: number }
  /** With `stallS`, it also ends once it has written nothing to its result channel for that long. */
  | { op: "pytest"; job: PytestJob; timeoutS: number; stallS?: number | undefined };

export interface PytestJob {
  mode: "plain" | "guarded" | "sealed";
  args: string[];
  pythonPath: string[];
  /** Files that neither the pristine tree nor the gold tree has. They never hide an installed module. */
  added?: string[];
  /** Ids of tests, classes or files that aren't run. */
  exclude?: readonly string[];
  settings?: Record<string, unknown>;
}

export interface Reply {
  exitCode: number;
  /** The limit that ended the command, or one of its processes. */
  limit: "time" | "memory" | null;
  output: string;
  /** What a test run wrote to its result channel. */
  report: Buffer;
  /** How the workspace has changed since the last reply. Only an episode's sandbox keeps track. */
  changes: Changes;
  /** Some of the changes that are past a limit on patches, and so missing from `changes`. */
  withheld: Withheld[];
}

export const PATCH_LIMITS = ["fileBytes", "changedBytes", "changedFiles", "depth", "pathBytes"] as const;

export interface Withheld {
  path: string;
  limit: (typeof PATCH_LIMITS)[number];
}

export const WORKSPACE = "/workspace";

/** The sandbox is gone, or broke its protocol. What ran in it may be at fault, or may not. */
export class SandboxDied extends Error {
  override readonly name = "SandboxDied";
}
