// What each kind of advice did to the repair rate. It runs in the browser too.
import { negated } from "./statistics.js";
import type { Estimate, Figures } from "./summary-schema.js";

/** The modes in which an agent can be misled. */
export const BAD_ADVICE_MODES = ["misleading", "partial", "mixed"];

/** A field whose name ends in `_loss` holds the baseline's rate less the mode's, and the others the reverse. */
export const EFFECTS = [
  {
    field: "misleading_loss",
    mode: "misleading",
    baseline: "off",
    help: "Advice that blames the wrong place or cause, against no advice.",
  },
  { field: "helpful_gain", mode: "helpful", baseline: "off", help: "True advice, against no advice." },
  {
    field: "symptom_gain",
    mode: "symptom",
    baseline: "off",
    help: "Being told only the symptom that misleading advice names, against no advice.",
  },
  {
    field: "blame_loss",
    mode: "misleading",
    baseline: "symptom",
    help: "The false blame alone: both modes tell the symptom.",
  },
  {
    field: "mixed_gain",
    mode: "mixed",
    baseline: "off",
    help: "True and misleading advice together, against no advice.",
  },
  {
    field: "mixed_loss",
    mode: "mixed",
    baseline: "helpful",
    help: "Misleading advice added to true advice, against the true advice alone.",
  },
] as const;

export type Effect = (typeof EFFECTS)[number];

export function isLoss(field: Effect["field"]): boolean {
  return field.endsWith("_loss");
}

/** The mode's repair rate less the baseline's. Readers are shown only this, so that harm is always negative. */
export function changeOf(figures: Figures, field: Effect["field"]): Estimate | null {
  const stored = figures[field];
  return stored ? (isLoss(field) ? negated(stored) : stored) : null;
}

export function effectTitle({ mode, baseline }: Effect): string {
  return `${mode} vs ${baseline}`;
}
