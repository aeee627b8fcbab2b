import { applyPatch } from "../episode/patch/apply.js";
import type { EpisodeRecord, Trajectory } from "../episode/trajectory.js";
import type { Evaluation } from "../grading/evaluation.js";
import { MisledTracker, misledMeasures } from "../grading/misled.js";
import { type Tree, withChanges } from "../task/tree.js";

/** An episode's record as its verdict leaves it: whether an agent was misled depends on whether it repaired the bug. */
export async function gradedRecord(
  record: EpisodeRecord,
  trajectory: Trajectory | undefined,
  graded: { repo: Tree; patch: Buffer; evaluation: Evaluation },
): Promise<EpisodeRecord> {
  const { repo, patch, evaluation } = graded;
  const signs = trajectory?.extra.advice_signs;
  if (signs) return { ...record, ...misledMeasures(signs, evaluation.repaired) };
  if (!record.misled && !record.backed_out) return { ...record, followed: [] };
  if (!record.misled || !evaluation.repaired || !trajectory) return record;

  // Version 0.1.0 stored no signs. Its final patch still shows whether it carries a suggested edit, though not since when.
  const tracker = new MisledTracker(repo, evaluation.root_cause.sites);
  const advice = trajectory.steps.flatMap(({ extra }) => extra?.advice ?? []);
  await tracker.step(0, repo, advice);
  await tracker.step(record.steps, withChanges(repo, applyPatch(repo, patch)), []);
  return { ...record, misled: misledMeasures(tracker.signs, true).misled };
}
