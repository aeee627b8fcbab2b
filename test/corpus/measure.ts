import { readFileSync } from "node:fs";
import type { Evaluation } from "../../src/grading/evaluation.js";
import { Evaluator } from "../../src/grading/evaluator.js";
import { packagePath } from "../../src/package.js";
import type { SandboxPool } from "../../src/sandbox/pool.js";
import { formatPatch } from "../../src/tree/patch/format.js";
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

export function publishedRow(heading: string): string[] {
  return (
    publishedRows()
      .find(([first]) => first === heading)
      ?.slice(1) ?? []
  );
}

/** The false fixes that the page admits get past guarded grading. */
export function publishedWinners(): string[] {
  return publishedRows().flatMap(([first]) => first?.match(/(?<=`)\w+\/[\w-]+(?=`)/g) ?? []);
}

function publishedRows(): string[][] {
  return readFileSync(packagePath("docs/corpus.md"), "utf8")
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map((line) =>
      line
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
}
