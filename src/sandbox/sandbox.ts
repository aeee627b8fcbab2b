import type { Changes, TreeFile } from "../tree/tree.js";
import type { PortRequest, PortResponse, PortSettings } from "./port.js";

/** A throwaway container with a task's pristine tree in its workspace. */
export interface Sandbox extends AsyncDisposable {
  /**
   * A command that fails is a result. A sandbox that breaks is a `SandboxDied`. Requests may overlap: commands in the
   * foreground take their turns, and all else is served at once.
   */
  send(request: Request): Promise<Reply>;
  /** Whether it is known to have died. */
  readonly dead: boolean;
  /** Why the test runner's server isn't running in it. Undefined if it is. */
  readonly noTestServer: string | undefined;
}

/** An episode's sandbox has a git repository. A grading's does without. */
export type Role = "episode" | "grading";

/** `agent` owns the workspace. The other two can change only what an `access` request opens to them. */
export type User = "agent" | "tester" | "patched";

/** Where the output of background commands goes. */
export const LOGS = "/tmp/logs";

/** With `scan`, the reply lists the files that have changed since the last reply that did. */
export type Request = (Foreground | Immediate) & { scan?: boolean };

/** A command, all of whose processes are ended when it is. */
export type Foreground = { timeoutS: number } & (
  | { op: "run"; command: string; user?: User; env?: Record<string, string> }
  | { op: "search"; pattern: string; path: string }
  /** With `stallS`, it also ends once it has written nothing to its result channel for that long. */
  | ({ op: "test"; stallS?: number | undefined } & TestCommand)
);

export interface TestCommand {
  /** It finds `job` as JSON on descriptor 3. Descriptor 4 is its result channel. */
  command: string;
  job?: object;
  /** If the test server is running, it is given this word and the job, and `command` is not run. */
  serverWord?: string | undefined;
}

type Immediate =
  /** Starts a command that outlives the request. `log` is a new file in `LOGS`. */
  | { op: "start"; name: string; command: string; log: string; user?: User }
  /** Writes all of the files or none. */
  | { op: "write"; changes: Changes }
  /** Reads those of the files that fit into `mostBytes` together. */
  | { op: "read"; paths: readonly string[]; mostBytes: number }
  | { op: "access"; entries: readonly Access[] }
  /** Gives the list of the tree's files that was made when the image was built. */
  | { op: "tracked" }
  /** Makes a file in `LOGS` that every user can read, and none can change. */
  | { op: "save"; path: string; text: string }
  /** Opens a port on the sandbox's own loopback. */
  | ({ op: "listen" } & PortSettings)
  /** Waits for the next HTTP request at that port, which must get its whole response before another comes. */
  | { op: "accept" }
  | { op: "respond"; response: PortResponse; text: string }
  /** Does nothing, for the sake of `scan` or of `ended`. */
  | { op: "poll" }
  /** Ends every untrusted process. */
  | { op: "stop" }
  /** `stop`, then makes these paths and all caches pristine, and gives every file its usual owner and permissions. */
  | { op: "restore"; paths: readonly string[] }
  /** `stop`, then makes the workspace pristine and empties the other writable folders. */
  | { op: "reset" };

/** Gives a file or folder to root. The workspace itself is "". With `make`, a folder is made if none is there. */
export interface Access {
  path: string;
  group: User | "root";
  mode: number;
  make?: boolean;
}

export interface Reply {
  exitCode: number;
  /** The limit that ended the command, or one of its processes. */
  limit: "time" | "memory" | "disk" | null;
  output: string;
  /** What a test command wrote to its result channel, the answer to `tracked`, or the body of `http`. */
  data: Buffer;
  /** The answer to `accept`. There is none if the port has died. */
  http?: Omit<PortRequest, "body"> | null | undefined;
  /** The answer to `read`. Null stands for a path that is no file. */
  files: Changes;
  changed: ChangedFile[];
  /** The background commands that have ended since the last reply to a command, a write or a scan. */
  ended: { name: string; exitCode: number }[];
  /** If the limit on disk was passed meanwhile: some of the paths that were removed to get back within it. */
  cleared: string[] | null;
}

export interface ChangedFile {
  path: string;
  /** It is as in the image again, where it may not exist. */
  pristine: boolean;
  /** The image has a file at this path: one of the tree's, or one that a build has made. */
  inImage: boolean;
  /** Null if it is gone. */
  mode: TreeFile["mode"] | null;
  size: number;
}

/** The sandbox is gone, or broke its protocol. What ran in it may be at fault, or may not. */
export class SandboxDied extends Error {
  override readonly name = "SandboxDied";
}
