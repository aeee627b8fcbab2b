import { InputError } from "../errors.js";
import { type Foreground, LOGS, type Reply } from "../sandbox/sandbox.js";
import type { VisibleTask } from "../task/task.js";
import { limitsOf } from "../task/workspace.js";
import { runnerOf } from "../testing/runners.js";
import { toBytes } from "../text.js";
import { applyPatch } from "../tree/patch/apply.js";
import type { Changes } from "../tree/tree.js";
import type { Action } from "./action.js";
import { FileActions } from "./file-actions.js";
import type { Outcome } from "./observation.js";
import { describeLeftOut } from "./patch-files.js";
import type { Workspace, WorkspaceReply } from "./workspace.js";

const MOST_NAMED = 10;

interface News {
  diff: string;
  notices: string[];
}

const NO_PUBLIC_TESTS = "This task names no public tests. Give the test files to run in `args`, or use `run`.";

/** Carries out an episode's actions in its workspace, and words their outcomes for the agent. */
export class Performer {
  #backgroundCommands = 0;
  /** What the agent has been told is left out of its patch. */
  #told = new Set<string>();
  /** The replies to the requests of the action under way, whose diffs and news its outcome must have. */
  #replies: WorkspaceReply[] = [];

  constructor(
    private readonly task: VisibleTask,
    private readonly workspace: Workspace,
  ) {}

  /** An `InputError` or a `PatchError` says why it can't be done. What was learnt meanwhile goes with the next outcome. */
  async perform(action: Action, secondsLeft: number): Promise<Outcome> {
    // These actions start from the controller's copy of the files, which a background process may have outdated.
    if (this.workspace.hasBackgroundProcesses && action.type !== "run" && action.type !== "run_tests")
      await this.#send({ op: "poll" });
    const outcome = await this.#carryOut(action, secondsLeft);
    const { diff, notices } = this.#takeNews(action.type === "submit");
    return { ...outcome, output: outcome.output + notices.map((notice) => `\n[${notice}]`).join(""), diff };
  }

  /** What has happened in a workspace that the agent works on by itself. */
  async look(): Promise<News> {
    await this.#send({ op: "poll" });
    return this.#takeNews(false);
  }

  #takeNews(submitting: boolean): News {
    const replies = this.#replies.splice(0);
    const notices = replies.flatMap((reply) => this.#backgroundNotices(reply));
    return {
      diff: replies.map(({ diff }) => diff).join(""),
      notices: [...notices, ...this.#leftOutNotices(submitting)],
    };
  }

  async #carryOut(action: Action, secondsLeft: number): Promise<Outcome> {
    const { task, workspace } = this;
    const { action_timeout_s, suite_timeout_s } = task.limits;
    const files = new FileActions(task, workspace);
    const within = (seconds: number) => ({ timeoutS: Math.min(seconds, secondsLeft) });
    switch (action.type) {
      case "list_files":
        return { ok: true, output: files.list(action) };
      case "read_file":
        return { ok: true, output: await files.read(action) };
      case "write_file":
        return this.#write(files.write(action));
      case "edit_file":
        return this.#write(await files.edit(action));
      case "apply_patch": {
        if (!action.patch.trim()) throw new InputError("patch: is empty");
        const changes = applyPatch(workspace.tree, toBytes(action.patch));
        workspace.patchFiles.intend(changes.keys());
        return this.#write(changes);
      }
      case "search": {
        const path = files.existingPath(action.path ?? "");
        const { ok, output } = await this.#execute({
          op: "search",
          pattern: action.pattern,
          path,
          ...within(action_timeout_s),
        });
        return { ok, output: output || "No matches." };
      }
      case "run": {
        const command = action.command.toWellFormed();
        if (action.background) return this.#start(command);
        return this.#execute({
          op: "run",
          command,
          ...within(Math.min(action.timeout_s ?? Infinity, action_timeout_s)),
        });
      }
      case "run_tests": {
        const args = typeof action.args === "string" ? splitWords(action.args) : (action.args ?? []);
        if (task.tests.public.length + args.length === 0) return { ok: false, output: NO_PUBLIC_TESTS };
        return this.#execute({ op: "test", ...runnerOf(task).publicCommand(task, args), ...within(suite_timeout_s) });
      }
      case "submit":
        return { ok: true, output: "Submitted." };
    }
  }

  async #write(changes: Changes): Promise<Outcome> {
    const { exitCode, output } = await this.#send({ op: "write", changes });
    return { ok: exitCode === 0, output: exitCode === 0 ? `Files written: ${changes.size}` : output };
  }

  async #execute(request: Foreground): Promise<Outcome> {
    const { exitCode, limit, output, cleared } = await this.#send(request);
    const notices = {
      time: `\n[timed out: the command was ended at its time limit of ${+request.timeoutS.toFixed(1)} s]`,
      memory: `\n[out of memory: a process was killed at the memory limit of ${this.task.limits.memory_mb} MB]`,
      disk: "",
    };
    return {
      ok: exitCode === 0 && !limit && !cleared,
      output: output + (limit ? notices[limit] : ""),
      exit_code: exitCode,
    };
  }

  async #start(command: string): Promise<Outcome> {
    const number = ++this.#backgroundCommands;
    const [name, log] = [`background command ${number}`, `${LOGS}/background-${number}.log`];
    const { exitCode, output } = await this.#send({ op: "start", name, command, log });
    return { ok: exitCode === 0, output: exitCode === 0 ? `Started ${name}. Its output goes to ${log}.` : output };
  }

  async #send(request: Parameters<Workspace["send"]>[0]): Promise<WorkspaceReply> {
    const reply = await this.workspace.send(request);
    this.#replies.push(reply);
    return reply;
  }

  #backgroundNotices({ ended, cleared }: Reply): string[] {
    const notices = ended.map(({ name, exitCode }) => `${name} has ended with exit code ${exitCode}`);
    if (!cleared) return notices;
    const undone = cleared.length > 0 ? `, and these changes were undone: ${cleared.join(", ").slice(0, 1000)}` : "";
    const limit = `the workspace went past its disk limit of ${limitsOf(this.task).disk_mb} MB`;
    return [`${limit}, so every process was ended${undone}`, ...notices];
  }

  /** Each thing is named when it first appears, and again when the agent submits. */
  #leftOutNotices(submitting: boolean): string[] {
    const { leftOut } = this.workspace;
    const fresh = leftOut.filter(
      ({ path, reason }) => reason !== "agent_files" && (submitting || !this.#told.has(path)),
    );
    this.#told = new Set(leftOut.map(({ path }) => path));
    const more = fresh.length > MOST_NAMED ? [`and ${fresh.length - MOST_NAMED} more`] : [];
    return [...fresh.slice(0, MOST_NAMED).map(describeLeftOut), ...more].map(
      (each) => `left out of the patch: ${each}`,
    );
  }
}

function splitWords(text: string): string[] {
  return (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
