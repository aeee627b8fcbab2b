import { TaskError } from "../errors.js";
import { LIMITS, MB } from "../limits.js";
import type { VisibleTask } from "../task/task.js";
import { limitsOf, workspaceOf } from "../task/workspace.js";
import { holds } from "../tree/folders.js";
import { sizeOf } from "../tree/lazy-file.js";
import { isWithin, type Tree, withChanges } from "../tree/tree.js";
import type { ContainerSpec, Image, SharedFolder } from "./backend.js";
import { readImageTree } from "./image-tree.js";
import type { SandboxPool } from "./pool.js";
import { Reservation } from "./reservation.js";
import { RUNTIME_ENV, runtimeCommand } from "./runtime.js";
import { LOGS, type Role } from "./sandbox.js";
import { RUNTIME_FOLDER, type RunnerTools, TaskImage } from "./task-image.js";

/** A tree that takes a few milliseconds to copy. */
const SMALL_TREE = { files: 500, bytes: 8 * MB };
/** Stands for the size of a tree that a build may have added to. */
const UNKNOWN_TREE_MB = 100_000;

/** A program that is added to a task's sandbox, and the room that it is given beyond the task's limits. */
export interface Addition extends SharedFolder {
  memoryMb: number;
  processes: number;
}

/** A task's image, and how to start sandboxes from it. */
export class Environment {
  private constructor(
    readonly pool: SandboxPool,
    /** With its tree, wherever that came from. */
    readonly task: VisibleTask,
    readonly image: Image,
    private readonly layers: TaskImage,
    private readonly tools: RunnerTools,
  ) {}

  /** Builds the image. Throws a `TaskError` if the task is at fault. */
  static async build(pool: SandboxPool, task: VisibleTask, tools: RunnerTools): Promise<Environment> {
    const layers = await TaskImage.begin(pool.backend.images, task, tools);
    const { setup, ...workspace } = workspaceOf(task);
    const first = new Environment(pool, task, await (setup ? layers.beforeSetup() : layers.withTree()), layers, tools);
    if (!workspace.fromImage) return first;

    const tree = await readImageTree(first.image, first.reserve("grading"));
    const changes = setup?.(tree);
    const repo = changes ? withChanges(tree, changes) : tree;
    const missing = task.tests.public.find((path) => !holds(repo, path));
    if (missing) throw new TaskError(`tests.public: ${missing} is not in the image's ${workspace.path}`);
    const image = changes ? await layers.withSetup(first.image, tree, changes) : first.image;
    return new Environment(pool, { ...task, repo, workspace }, image, layers, tools);
  }

  /** The image that the task names, unless its Dockerfile starts from another. */
  get namedImage(): Image | undefined {
    return this.layers.named;
  }

  /** For sandboxes that will run no tests. They start in half the time. */
  withoutTestServer(): Environment {
    const { server: _, ...tools } = this.tools;
    return new Environment(this.pool, this.task, this.image, this.layers, tools);
  }

  reserve(role: Role, addition?: Addition): Reservation {
    return new Reservation(this.pool, this.containerSpec(role, addition));
  }

  containerSpec(role: Role, addition?: Addition): ContainerSpec {
    const { disk_mb, cpus, ...own } = limitsOf(this.task);
    const memoryMb = own.memory_mb + (addition?.memoryMb ?? 0);
    const { path } = workspaceOf(this.task);
    const inMemory = this.#workspaceFitsMemory();
    const diskBytes = inMemory ? 0 : disk_mb * MB;
    const settings = {
      ...this.layers.shell,
      git: role === "episode",
      logs: LOGS,
      limits: { ...LIMITS, diskBytes },
      testServer: this.tools.server?.(role, this.layers.base.env) ?? null,
    };
    // Files in memory count against it. Together they get little more than half, so that full disks leave room to run.
    const scratch = { "/tmp": Math.floor(memoryMb / 4), "/dev/shm": Math.floor(memoryMb / 16) };
    return {
      image: this.image,
      command: this.command("sandbox", settings),
      env: { ...RUNTIME_ENV, TRAP_FIRST_USER: "10001", TRAP_FILE_BYTES: String(diskBytes) },
      memoryMb,
      cpus,
      processes: own.processes + (addition?.processes ?? 0),
      shared: addition,
      ...(inMemory
        ? { scratch: { ...scratch, [path]: disk_mb + Math.ceil(bytesIn(this.task.repo) / MB) } }
        : { scratch, onDisk: { path, mostMb: UNKNOWN_TREE_MB + disk_mb } }),
    };
  }

  /** A command of the runtime, for a container of this image. */
  command(role: string, settings: object = this.layers.shell): string[] {
    return runtimeCommand(this.layers.runtime, RUNTIME_FOLDER, role, settings);
  }

  /**
   * A mount in memory bounds a workspace exactly and leaves the whole image read-only, so it is used wherever it costs
   * next to nothing. Any other workspace is the image's own folder, of which only what changes is copied.
   */
  #workspaceFitsMemory(): boolean {
    const { memory_mb, disk_mb } = limitsOf(this.task);
    const { path, fromImage, build } = workspaceOf(this.task);
    const { repo } = this.task;
    // The engine would put a volume there, with no limit on its size.
    if (this.image.volumes.some((volume) => isWithin(path, volume))) return true;
    if (fromImage || build || disk_mb > memory_mb / 4) return false;
    return repo.size <= SMALL_TREE.files && bytesIn(repo) <= SMALL_TREE.bytes;
  }
}

function bytesIn(tree: Tree): number {
  let bytes = 0;
  for (const file of tree.values()) bytes += sizeOf(file);
  return bytes;
}
