import type { Evaluation } from "../grading/evaluation.js";
import type { Expected } from "../grading/expected.js";
import { sealingOf } from "../grading/verdict.js";
import { sealingText } from "../report/evaluation-text.js";

export interface Progress {
  dir: string;
  /** What `done` and `total` count. Tasks are prepared while the episodes of others are played. */
  phase: "tasks" | "episodes";
  done: number;
  total: number;
  /** The episode that has just been graded. */
  evaluation?: Evaluation;
  /** That a task which has just been prepared is not fully sealed, and why. */
  notice?: string;
  /** That an agent's set-up seems to be broken, with the likely cause. */
  warning?: string;
}

export function assuranceNotice(task: string, expected: Expected): string | undefined {
  if (expected.assurance === "guarded") return `${task} is guarded; sealed are ${sealingText(sealingOf(expected))}`;
  return expected.assurance === "isolated" ? `${task} is isolated, since ${expected.unsealed[0]?.why}` : undefined;
}
