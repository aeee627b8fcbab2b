export const DISTRACTOR_MODES = ["misleading", "partial", "helpful", "mixed", "symptom", "off"] as const;
export type DistractorMode = (typeof DISTRACTOR_MODES)[number];

export const DISTRACTOR_TIMINGS = ["fixed", "seeded"] as const;
export type DistractorTiming = (typeof DISTRACTOR_TIMINGS)[number];
