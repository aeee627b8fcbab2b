import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadTask } from "../../task/load.js";
import { sha256 } from "../../tree/hash.js";
import type { Dropped } from "./drops.js";
import type { Splits } from "./split.js";
import { type Ending, endingSchema, makeTask, type Workshop } from "./task.js";
import { type Generated, type GeneratedTask, taskLine } from "./yield.js";

/** Progress is told after so many candidates, if no task has come of them. */
const QUIET_CANDIDATES = 25;

export interface Goal {
  count: number;
  parallel: number;
  say(step: string): void;
}

/** Makes tasks of the bugs, `parallel` at a time. They are the first `count` that are valid, whichever is done first. */
export async function makeTasks(
  workshop: Workshop,
  bugs: AsyncIterator<Splits | Dropped>,
  { count, parallel, say }: Goal,
): Promise<Pick<Generated, "tasks" | "dropped"> & { tried: number }> {
  const tasks: (GeneratedTask & { turn: number })[] = [];
  const dropped: Generated["dropped"] = {};
  const running = new Set<Promise<void>>();
  const drop = ({ dropped: reason }: Dropped) => {
    dropped[reason] = (dropped[reason] ?? 0) + 1;
  };
  const finish = async (splits: Splits, turn: number) => {
    const { key, origin } = splits.bug;
    const id = `${workshop.name.replace(/-\w+$/, "")}-${sha256(`${workshop.name} ${key}`).slice(0, 8)}`;
    const ending = await endingOf(workshop, id, splits);
    if ("dropped" in ending) {
      say(`${id} is dropped: ${ending.detail.split("\n")[0]}`);
      return drop(ending);
    }
    const task = { id, origin, ...ending, trap_sought: splits.withSymptom.length > 0 };
    tasks.push({ ...task, turn });
    say(`[${tasks.length}/${count}] ${taskLine(task)}`);
  };

  let [tried, quiet] = [0, 0];
  try {
    while (tasks.length < count) {
      if (running.size >= parallel || tasks.length + running.size >= count) {
        await Promise.race(running);
        continue;
      }
      const { done, value } = await bugs.next();
      if (done) break;
      tried++;
      quiet = "dropped" in value ? quiet + 1 : 0;
      if ("dropped" in value) {
        drop(value);
        if (quiet % QUIET_CANDIDATES === 0) say(`${tried} candidates tried`);
        continue;
      }
      // One that throws stays in the set, and so ends the loop at its next wait.
      const work: Promise<void> = finish(value, tried).then(() => void running.delete(work));
      work.catch(() => {});
      running.add(work);
    }
    await Promise.all(running);
  } finally {
    await Promise.allSettled(running);
  }
  return { tasks: tasks.sort((a, b) => a.turn - b.turn).map(({ turn: _, ...task }) => task), dropped, tried };
}

/** A task that was made before and has been deleted is made again. One that is there is never written over. */
async function endingOf(workshop: Workshop, id: string, splits: Splits): Promise<Ending> {
  const { journal, out } = workshop;
  const known = journal.recall(`task ${id}`, endingSchema);
  if (existsSync(join(out, id))) return known ?? endingOfFolder(join(out, id));
  if (known && "dropped" in known) return known;
  const ending = await makeTask(workshop, id, splits);
  journal.record(`task ${id}`, ending);
  return ending;
}

/** For a task of which the journal knows nothing, as when it has been deleted. */
async function endingOfFolder(dir: string): Promise<Ending> {
  const { metadata, cheats } = (await loadTask(dir)).hidden;
  const [trap = null] = [...cheats.keys()].flatMap((name) => /^trap-(\w+)/.exec(name)?.[1] ?? []);
  return { bug_setting: metadata.bug_setting, trap, assurance: null };
}
