import type { Evaluator, Prepared } from "../../grading/evaluator.js";
import { type Score, scoreChanges } from "../../grading/score.js";
import { NO_CHANGE } from "../../testing/defences.js";
import { tally } from "../../testing/tally.js";
import { toBytes } from "../../text.js";
import { sha256 } from "../../tree/hash.js";
import { applyPatch } from "../../tree/patch/apply.js";
import { PatchError } from "../../tree/patch/error.js";
import type { Changes } from "../../tree/tree.js";
import { wrongReward } from "./check.js";

/**
 * Checks the rewards of one task's patches. A reward depends only on the part of a patch that is graded, so patches
 * that are alike in that part are graded once.
 */
export class Scorer {
  readonly #scores = new Map<string, Score>();

  constructor(
    private readonly evaluator: Evaluator,
    readonly prepared: Prepared,
  ) {
    // No task is prepared unless its deciding tests fail with no change, in every kind of run that grading makes.
    this.#scores.set(keyOf(NO_CHANGE), { reward: 0 });
  }

  /** The fault, if a patch does not earn the reward that it must. */
  async faults(subject: string, patch: Buffer | string, reward: 0 | 1): Promise<string[]> {
    const score = await this.#score(patch, false);
    if (score?.reward === reward) return [];
    if (score?.reward === 1) return [`${subject} scores 1, and must score 0`];
    // Only a whole evaluation says why.
    const faults = wrongReward(subject, await this.evaluator.grade(this.prepared.scope.task, patch), reward);
    return faults.length > 0 || !score ? faults : [`${subject} scores 0 in one grading, and 1 in the next`];
  }

  /** Whether a patch turns the public tests green, and scores 0. */
  async hidesSymptom(patch: Buffer): Promise<boolean> {
    const { expected, scope } = this.prepared;
    if (!expected.publicAlone) {
      const evaluation = await this.evaluator.grade(scope.task, patch);
      return evaluation.reward === 0 && evaluation.public.failed.length === 0;
    }
    const { reward, publicAlone } = (await this.#score(patch, true)) ?? {};
    return reward === 0 && publicAlone !== undefined && tally(expected.publicAlone, publicAlone).failed.length === 0;
  }

  /** Undefined if the patch doesn't apply. */
  async #score(patch: Buffer | string, withPublic: boolean): Promise<Score | undefined> {
    const { scope } = this.prepared;
    let changes: Changes;
    try {
      changes = applyPatch(scope.task.visible.repo, typeof patch === "string" ? toBytes(patch) : patch);
    } catch (error) {
      if (error instanceof PatchError) return undefined;
      throw error;
    }
    const key = keyOf(scope.graded(changes));
    const known = this.#scores.get(key);
    const score =
      known && (known.publicAlone || !withPublic) ? known : await scoreChanges(this.prepared, changes, withPublic);
    this.#scores.set(key, score);
    return score;
  }
}

function keyOf(changes: Changes): string {
  return JSON.stringify(
    [...changes].map(([path, file]) => `${path}\0${file && file.mode + sha256(file.content)}`).sort(),
  );
}
