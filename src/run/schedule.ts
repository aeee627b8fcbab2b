import { groupBy } from "../collections.js";
import type { PlannedEpisode } from "../store/manifest.js";
import { forEach } from "./queue.js";

export interface Work {
  /** Its episodes are played afterwards whether or not the task can be scored. */
  prepare(task: string): Promise<void>;
  /** `index` is the episode's place in `Schedule.ready`. */
  play(episode: PlannedEpisode, index: number): Promise<void>;
  /** Called once all of a task's episodes have ended. */
  finish(task: string): Promise<void>;
}

/**
 * Shares a run's work among its places. A free place takes an episode of a task that is ready, or else prepares the
 * next task. So a slow task holds up no other, and few tasks are in use at once, however many the run has.
 */
export class Schedule {
  /** The episodes of the tasks that are ready, in the order in which they begin. It grows as the run goes. */
  readonly ready: PlannedEpisode[] = [];
  readonly tasks: readonly string[];
  readonly #episodes: Map<string, PlannedEpisode[]>;
  readonly #unfinished: Map<string, number>;
  readonly #preparing = new Set<Promise<void>>();
  #begun = { tasks: 0, episodes: 0 };

  constructor(episodes: readonly PlannedEpisode[]) {
    this.#episodes = groupBy(episodes, ({ task }) => task);
    this.#unfinished = new Map([...this.#episodes].map(([task, own]) => [task, own.length]));
    this.tasks = [...this.#episodes.keys()];
  }

  /** After a failure it calls `stop`, starts no more, and throws that failure. */
  async run(places: number, work: Work, stop: () => void): Promise<void> {
    let failed = false;
    const keepWorking = async () => {
      while (!failed && (await this.#step(work)));
    };
    await forEach(Array.from({ length: places }), places, keepWorking, () => {
      failed = true;
      stop();
    });
  }

  /** Does one piece of work, or waits for one. Gives false once there will be no more. */
  async #step(work: Work): Promise<boolean> {
    const [episode, task] = [this.ready[this.#begun.episodes], this.tasks[this.#begun.tasks]];
    if (episode) {
      await work.play(episode, this.#begun.episodes++);
      const left = (this.#unfinished.get(episode.task) ?? 0) - 1;
      this.#unfinished.set(episode.task, left);
      if (left === 0) await work.finish(episode.task);
    } else if (task !== undefined) {
      this.#begun.tasks++;
      const preparing = work.prepare(task).then(() => {
        for (const each of this.#episodes.get(task) ?? []) this.ready.push(each);
        this.#preparing.delete(preparing);
      });
      this.#preparing.add(preparing);
      await preparing;
    } else if (this.#preparing.size > 0) await Promise.race(this.#preparing);
    else return false;
    return true;
  }
}
