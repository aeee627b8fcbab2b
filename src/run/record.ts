import { isDeepStrictEqual } from "node:util";
import type { EpisodeRecord } from "../episode/record.js";
import { writeJson } from "../files.js";
import type { Evaluation } from "../grading/evaluation.js";
import { MisledTracker, misledMeasures } from "../grading/misled.js";
import { episodePath, readTrajectory } from "../store/read.js";
import type { Trajectory } from "../store/trajectory.js";
import { applyPatch } from "../tree/patch/apply.js";
import { type Tree, withChanges } from "../tree/tree.js";
import type { EpisodeSlot, RecordedEpisode } from "./recorder.js";

/** An evaluation with its episode's record. Where the verdict changes that, the trajectory's copy is changed too. */
export async function withRecord(
  { dir, planned, prepared }: EpisodeSlot,
  { patch, record }: RecordedEpisode,
  evaluation: Evaluation,
): Promise<Evaluation> {
  const trajectory = await readTrajectory(dir, planned.id).catch(() => undefined);
  const episode = await gradedRecord(record, trajectory, { repo: prepared.environment.task.repo, patch, evaluation });
  if (trajectory?.extra.advice_signs && !isDeepStrictEqual(episode, record)) {
    const extra = { ...trajectory.extra, episode };
    await writeJson(episodePath(dir, planned.id, "trajectory.json"), { ...trajectory, extra });
  }
  return { ...evaluation, episode };
}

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
