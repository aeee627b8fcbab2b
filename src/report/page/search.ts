import type { EpisodeRow } from "./data.js";
import type { Route } from "./route.js";
import { DATA, isControl, taskOf } from "./state.js";
import { taskMarks } from "./tags.js";
import { wordsOf } from "./terms.js";

const SEARCHED = new Map<EpisodeRow, string>();

/** Tests whether a text in lower case holds every word that was typed. */
export function searchFor(search = ""): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.includes(word));
}

/** All that a list shows of a task, in lower case. */
export function taskWords(id: string): string {
  return [id, taskOf(id)?.title, ...taskMarks(id)].join(" ").toLowerCase();
}

export function matchingEpisodes({ bug, mode, agent, task, verdict, flag, search }: Route): EpisodeRow[] {
  const holdsWords = searchFor(search);
  return DATA.episodes.filter(
    (row) =>
      (!bug || taskOf(row.task)?.bug_setting === bug) &&
      (!mode || row.distractor === mode) &&
      (!agent || row.agent === agent) &&
      (!task || row.task === task) &&
      (!verdict || row.verdict === verdict) &&
      (!flag || row.flags.some((each) => each === flag)) &&
      (!search || holdsWords(episodeWords(row))),
  );
}

function episodeWords(row: EpisodeRow): string {
  if (!SEARCHED.has(row)) {
    const { id, task, agent, distractor, verdict, stop = "", flags } = row;
    const names = [verdict, stop].flatMap((name) => [name, wordsOf(name)]);
    const words = [id, taskWords(task), agent, isControl(agent) ? "control" : "", distractor, ...names, ...flags];
    SEARCHED.set(row, words.join(" ").toLowerCase());
  }
  return SEARCHED.get(row) as string;
}
