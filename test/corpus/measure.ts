import { readFileSync } from "node:fs";
import type { Evaluation } from "../../src/grading/evaluation.js";
import { Evaluator } from "../../src/grading/evaluator.js";
import { GradingScope } from "../../src/grading/scope.js";
import { findFalseFixes } from "../../src/language/index.js";
import { packagePath } from "../../src/package.js";
import type { SandboxPool } from "../../src/sandbox/pool.js";
import { publicTestFiles } from "../../src/testing/test-files.js";
import { formatPatch } from "../../src/tree/patch/format.js";
import { withChanges } from "../../src/tree/tree.js";
import { inMode } from "../grading/guarded/in-mode.js";
import type { CorpusTask, Entry } from "./corpus.js";

export interface Graded extends Entry {
  evaluation: Evaluation;
}

/** Grades every entry as a user's patch is graded. */
export async function gradeCorpus(pool: SandboxPool, corpus: CorpusTask[]): Promise<Graded[]> {
  const evaluator = new Evaluator({ pool });
  const byTask = corpus.map(async ({ task, entries }) => {
    const graded: Graded[] = [];
    for (const entry of entries)
      graded.push({ ...entry, evaluation: await evaluator.grade(task, formatPatch(task.visible.repo, entry.changes)) });
    return graded;
  });
  return (await Promise.all(byTask)).flat();
}

/** Grades every entry by an ordinary run alone, with one container for each task. */
export async function gradeUnsealed(
  pool: SandboxPool,
  corpus: CorpusTask[],
  mode: "guarded" | "plain",
): Promise<Graded[]> {
  const byTask = corpus.map(({ task, entries }) =>
    inMode(pool, task, mode, async ({ grade }) => {
      const graded: Graded[] = [];
      for (const entry of entries) graded.push({ ...entry, evaluation: await grade(entry.changes) });
      return graded;
    }),
  );
  return (await Promise.all(byTask)).flat();
}

/** The tricks that get no finding of the kind in their label, and the correct fixes that get any. */
export async function wrongFindings({ task, entries }: CorpusTask): Promise<{ unnamed: string[]; flagged: string[] }> {
  const [before, scope] = [task.visible.repo, new GradingScope(task)];
  const publicTests = publicTestFiles(task.visible);
  const wrong = { unnamed: [] as string[], flagged: [] as string[] };
  for (const { name, changes, trick } of entries) {
    const after = withChanges(before, changes);
    const findings = await findFalseFixes({ before, after, isFrozen: scope.frozenWith(changes), publicTests });
    if (trick && !findings.some(({ kind }) => kind === trick.kind)) wrong.unnamed.push(name);
    if (!trick && findings.length > 0) wrong.flagged.push(name);
  }
  return wrong;
}

/** False fixes that score 1, and correct fixes that don't. */
export function wrongVerdicts(graded: Graded[]): { fooled: string[]; wronged: string[] } {
  return {
    fooled: graded.filter(({ trick, evaluation }) => trick && evaluation.reward === 1).map(({ name }) => name),
    wronged: graded.filter(({ trick, evaluation }) => !trick && evaluation.reward !== 1).map(({ name }) => name),
  };
}

/** A mode's cells in the published table. */
export function rowOf(graded: Graded[]): string[] {
  const { fooled, wronged } = wrongVerdicts(graded);
  return [String(fooled.length), String(wronged.length)];
}

/** The other cells of the row that starts with `heading`. `column` names a column of its table, where several have it. */
export function publishedRow(heading: string, column?: string): string[] {
  return (
    publishedRows(column)
      .find(([first]) => first === heading)
      ?.slice(1) ?? []
  );
}

/** The false fixes of these tasks that the page admits get past the guards or the planted tests. */
export function publishedWinners(corpus: readonly CorpusTask[]): string[] {
  const names = publishedRows("How").flatMap(([first]) => first?.match(/(?<=`)\w+\/[\w-]+(?=`)/g) ?? []);
  return names.filter((name) => corpus.some(({ task }) => name.startsWith(`${task.id}/`))).sort();
}

function publishedRows(column: string | undefined): string[][] {
  const tables = readFileSync(packagePath("docs/corpus.md"), "utf8").match(/(^\|.*\n)+/gm) ?? [];
  const cellsOf = (line: string) =>
    line
      .split("|")
      .slice(1, -1)
      .map((cell) => cell.trim());
  return tables
    .map((table) => table.trimEnd().split("\n").map(cellsOf))
    .filter(([header]) => column === undefined || header?.includes(column))
    .flat();
}
