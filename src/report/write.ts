import { existsSync, realpathSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { InputError } from "../errors.js";
import { fileError, writeAtomically, writeJson } from "../files.js";
import { readRun, type StoredRun } from "../store/read.js";
import { leaderboardCsv } from "./csv.js";
import { reportHtml } from "./html.js";
import { leaderboardMarkdown } from "./markdown.js";
import { type Merged, mergeRuns } from "./merge.js";
import { publishedSummary } from "./publish.js";
import { type Summary, summarize } from "./summary.js";

export interface ReportOptions {
  /** The folder for the report's files. Without it nothing is written. */
  out?: string | undefined;
  /** Leave layer C out. */
  publish?: boolean | undefined;
}

/** Writes a run's own summary and report into its folder. */
export async function writeRunReport(run: StoredRun): Promise<Summary> {
  const merged = mergeRuns([run]);
  const summary = summarize([run], merged);
  await writeSummaryAndPage(run.dir, summary, merged, false);
  return summary;
}

/** Merges the runs in these folders into one leaderboard. */
export async function reportRuns(dirs: readonly string[], { out, publish = false }: ReportOptions): Promise<Summary> {
  const runs: StoredRun[] = [];
  for (const dir of dirs) runs.push(await readRun(dir));
  const merged = mergeRuns(runs);
  const whole = summarize(runs, merged);
  const summary = publish ? publishedSummary(whole) : whole;
  if (out === undefined) return summary;

  if (existsSync(join(out, "run.json")) && (publish || dirs.some((dir) => realpathSync(dir) !== realpathSync(out))))
    throw new InputError(`${out}: holds a run, whose own summary and report would be lost; choose another --out`);
  await mkdir(out, { recursive: true }).catch((error) => Promise.reject(fileError(out, error)));
  await writeSummaryAndPage(out, summary, merged, publish);
  await writeAtomically(join(out, "leaderboard.md"), leaderboardMarkdown(summary));
  await writeAtomically(join(out, "leaderboard.csv"), leaderboardCsv(summary));
  return summary;
}

async function writeSummaryAndPage(dir: string, summary: Summary, merged: Merged, publish: boolean): Promise<void> {
  await writeJson(join(dir, "summary.json"), summary);
  await writeAtomically(join(dir, "report.html"), reportHtml(summary, merged.entries, publish));
}
