import { InfrastructureError } from "../errors.js";
import { LIMITS } from "../limits.js";
import type { Reservation } from "../sandbox/reservation.js";
import { type ChangedFile, type Reply, type Request, type Sandbox, SandboxDied } from "../sandbox/sandbox.js";
import { startServices } from "../sandbox/services.js";
import type { VisibleTask } from "../task/task.js";
import { workspaceOf } from "../task/workspace.js";
import { describeChanges, formatPatch } from "../tree/patch/format.js";
import { type Changes, sameFile, type Tree, type TreeFile, withChanges } from "../tree/tree.js";
import { type LeftOut, PatchFiles } from "./patch-files.js";

/** How often one request may lose its sandbox to the engine or the cluster before the episode is given up. */
const MOST_LOSSES = 8;

/** A reply, with what its request changed among the files of the patch. */
export type WorkspaceReply = Reply & { diff: string };

/**
 * An episode's sandbox, and the controller's own copy of the files that belong in its patch. The copy is current after
 * every request, so the patch never depends on the sandbox being alive, nor on anything in its .git.
 */
export class Workspace implements AsyncDisposable {
  /** The pristine tree with the patch so far. */
  tree: Tree;
  leftOut: LeftOut[] = [];
  /** Whether files may change between requests. */
  hasBackgroundProcesses: boolean;
  readonly patchFiles: PatchFiles;
  /** Every file that differs from the image, by its path, as the sandbox last described it. */
  #differences = new Map<string, ChangedFile>();
  /** Those that belong in the patch, each with the description that its content was read for. */
  #kept = new Map<string, { described: ChangedFile; file: TreeFile | null }>();
  readonly #history: Request[] = [];
  #closed = false;
  #replaceable = true;

  private constructor(
    private readonly sandboxes: Reservation,
    private readonly task: VisibleTask,
    private sandbox: Sandbox,
  ) {
    this.tree = task.repo;
    this.patchFiles = new PatchFiles(task.repo);
    this.hasBackgroundProcesses = workspaceOf(task).services.length > 0;
  }

  static async open(sandboxes: Reservation, task: VisibleTask): Promise<Workspace> {
    const workspace = new Workspace(sandboxes, task, await sandboxes.take());
    try {
      await startServices(workspace.sandbox, task);
      return workspace;
    } catch (error) {
      await workspace[Symbol.asyncDispose]();
      throw error instanceof SandboxDied ? new InfrastructureError(`as its services started, ${error.message}`) : error;
    }
  }

  /** The paths of the changed files that are in the workspace and not in `tree`. */
  get otherPaths(): string[] {
    return [...this.#differences.values()].flatMap(({ path, mode }) => (mode && !this.#kept.has(path) ? [path] : []));
  }

  /** For a program that runs in the sandbox. No replay could bring that back, so a lost sandbox now stays lost. */
  takeOver(): Pick<Sandbox, "send"> {
    this.#replaceable = false;
    return this.sandbox;
  }

  /** Throws `SandboxDied` only if a second sandbox died of the same requests, which makes it the agent's doing. */
  async send(request: Request): Promise<WorkspaceReply> {
    for (let deaths = 0, losses = 0; ; ) {
      try {
        if (deaths + losses > 0) await this.#replay();
        const reply = await this.#sendAndFollow(request);
        if (request.op !== "poll" && request.op !== "read") this.#history.push(request);
        this.hasBackgroundProcesses ||= request.op === "start";
        return reply;
      } catch (error) {
        const again =
          error instanceof SandboxDied ? ++deaths < 2 : error instanceof InfrastructureError && ++losses < MOST_LOSSES;
        if (!again || this.#closed || !this.#replaceable) throw error;
      }
      this.sandbox = await this.sandboxes.take();
      if (this.#closed) await this.sandbox[Symbol.asyncDispose]();
    }
  }

  /** Ends every process and takes a last look at the files, if the sandbox still lives. Gives the patch. */
  async finish(): Promise<Buffer> {
    if (!this.sandbox.dead) await this.#sendAndFollow({ op: "stop" }).catch(() => {});
    await this[Symbol.asyncDispose]();
    return formatPatch(this.task.repo, this.#changes());
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed = true;
    this.#history.length = 0;
    await this.sandbox[Symbol.asyncDispose]();
  }

  /** Nothing here changes until the sandbox has answered in full. */
  async #sendAndFollow(request: Request): Promise<WorkspaceReply> {
    const reply = await this.sandbox.send({ ...request, scan: request.op !== "read" });
    if (reply.changed.length === 0) return { ...reply, diff: "" };
    const differences = updated(new Map(this.#differences), reply.changed);
    const { kept, leftOut } = this.patchFiles.choose([...differences.values()]);
    const paths = kept.flatMap((each) =>
      each.mode && this.#kept.get(each.path)?.described !== each ? [each.path] : [],
    );
    const { files } =
      paths.length > 0 ? await this.sandbox.send({ op: "read", paths, mostBytes: LIMITS.changedBytes }) : reply;

    const [before, touched] = [this.tree, [...this.#kept.keys(), ...kept.map(({ path }) => path)]];
    const earlier = this.#kept;
    this.#kept = new Map();
    for (const described of kept) {
      const file = described.mode && files.get(described.path);
      // A file that a background process has grown since the scan is described again by the next one.
      const isUsable = file !== undefined && (file?.content.length ?? 0) <= LIMITS.fileBytes;
      const entry = isUsable ? { described, file } : earlier.get(described.path);
      if (entry) this.#kept.set(described.path, entry);
    }
    [this.#differences, this.leftOut] = [differences, leftOut];
    this.tree = withChanges(this.task.repo, this.#changes());
    const stepChanges = new Map(touched.map((path) => [path, this.tree.get(path) ?? null]));
    return { ...reply, diff: describeChanges(before, stepChanges) };
  }

  #changes(): Changes {
    const files = [...this.#kept].map(([path, { file }]) => [path, file] as const);
    return new Map(files.filter(([path, file]) => !sameFile(file, this.task.repo.get(path))));
  }

  /** Brings a fresh sandbox to where the lost one was, with its services and background processes. */
  async #replay(): Promise<void> {
    const { sandbox, task } = this;
    await startServices(sandbox, task);
    for (const request of this.#history) await sandbox.send(request);
    // Commands needn't do the same twice, and the agent goes on from the files that it has seen.
    const replayed = updated(new Map(), (await sandbox.send({ op: "poll", scan: true })).changed);
    const surplus = [...replayed.keys()].filter((path) => !this.#differences.has(path));
    const pristine = this.patchFiles.choose(surplus.map((path) => replayed.get(path) as ChangedFile)).kept;
    const changes = new Map([
      ...pristine.map(({ path }) => [path, task.repo.get(path) ?? null] as const),
      ...this.#changes(),
    ]);
    this.#differences = updated(replayed, (await sandbox.send({ op: "write", changes, scan: true })).changed);
  }
}

function updated(differences: Map<string, ChangedFile>, news: readonly ChangedFile[]): Map<string, ChangedFile> {
  for (const file of news) {
    if (file.pristine) differences.delete(file.path);
    else differences.set(file.path, file);
  }
  return differences;
}
