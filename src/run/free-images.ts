import { groupBy } from "../collections.js";
import type { ImageStore } from "../sandbox/backend.js";
import { imageGroupsOf } from "../sandbox/task-image.js";
import type { Task } from "../task/task.js";

/** Removes the images that a run has pulled or built for its tasks, each once the last task that needs it is done. */
export class ImageRelease {
  /** For each group of images, the tasks that still need it. */
  readonly #users: Map<string, Set<string>>;

  constructor(
    private readonly images: ImageStore,
    tasks: readonly Task[],
  ) {
    const uses = tasks.flatMap(({ id, visible }) => imageGroupsOf(visible).map((group) => ({ id, group })));
    const groups = [...groupBy(uses, ({ group }) => group)];
    this.#users = new Map(groups.map(([group, each]) => [group, new Set(each.map(({ id }) => id))]));
  }

  async after({ id, visible }: Task): Promise<void> {
    const unused = imageGroupsOf(visible).filter((group) => {
      const users = this.#users.get(group);
      return users?.delete(id) && users.size === 0;
    });
    for (const group of unused) await this.images.free?.(group);
  }
}
