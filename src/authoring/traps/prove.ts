import { failuresOf, isGreen } from "../../testing/tally.js";
import { type Changes, withChanges } from "../../tree/tree.js";
import type { Site } from "../project/reach.js";
import { runnerFor, type TrialRun } from "../project/trial.js";
import type { Bug } from "./bug.js";
import type { Decoy } from "./decoys.js";
import { applyEdit } from "./edit.js";
import { type Candidate, type Lessons, prepareSearch } from "./search.js";
import { quotesFix } from "./secrets.js";

/** With its changes the whole public suite passed, and a hidden test failed. */
export interface Trap {
  sort: Candidate["sort"];
  decoy: Site;
  changes: Changes;
}

const MOST_SEARCHES = 3;

/** The search only screens. What it finds counts once ordinary runs, with nothing added to the tree, bear it out. */
export async function proveTrap(bug: Bug, decoys: readonly Decoy[]): Promise<Trap | undefined> {
  const { trial, settings, repo, overlay, publicPaths, symptom, deciding } = bug;
  if (decoys.length === 0 || symptom.length === 0 || deciding.every((id) => symptom.includes(id))) return undefined;
  if ((settings.setup.tests.runner ?? "pytest") !== "pytest") return undefined;

  const search = await prepareSearch(bug, decoys);
  const lessons: Lessons = { rejected: [], broken: [] };
  while (lessons.rejected.length < MOST_SEARCHES) {
    const candidate = await search(lessons);
    if (!candidate) break;
    const { sort, edit, hidden } = candidate;
    lessons.rejected.push(edit);
    if (quotesFix(bug, edit.lines.join("\n"))) continue;

    const changes = applyEdit(repo, edit);
    const patched = withChanges(repo, changes);
    const shown = await trial.run(patched, { ...settings, paths: publicPaths });
    lessons.broken.push(...failuresOf(shown).filter((id) => !symptom.includes(id)));
    if (!isGreen(shown) || symptom.some((id) => outcomeOf(shown, id) !== "passed")) continue;
    const file = runnerFor(settings.setup).fileOf(hidden);
    const graded = await trial.run(withChanges(patched, overlay), {
      ...settings,
      paths: file ? [file] : bug.hiddenPaths,
    });
    if (outcomeOf(graded, hidden) === "failed")
      return { sort, decoy: { file: edit.file, symbol: edit.symbol }, changes };
  }
  return undefined;
}

function outcomeOf(run: TrialRun, id: string): string | undefined {
  return run.tests.get(id)?.outcome;
}
