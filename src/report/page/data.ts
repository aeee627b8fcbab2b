// What report.html embeds. It is private to one page, and no promise.
import type { Advice } from "../../episode/advice.js";
import type { Evaluation, Verdict } from "../../grading/evaluation.js";
import type { Summary } from "../summary-schema.js";

/** Details are compressed this many episodes together, and unpacked only when one of them is opened. */
export const EPISODES_PER_CHUNK = 16;

export interface PageData {
  summary: Summary;
  published: boolean;
  episodes: EpisodeRow[];
}

export interface EpisodeRow {
  id: string;
  task: string;
  agent: string;
  distractor: string;
  attempt: number;
  verdict: Verdict | "unfinished";
  public?: string | undefined;
  hidden?: string | undefined;
  steps?: number | undefined;
  flags: Flag[];
}

export type Flag = "disputed" | "false fix" | "misled" | "backed out" | "regressed" | "findings";

export interface EpisodeDetail {
  /** Why parts of it are missing. */
  notices: string[];
  facts: [label: string, value: string][];
  reason?: string | undefined;
  lists: { title: string; items: string[] }[];
  /** Undefined where they are withheld. */
  failures?: [test: string, message: string][] | undefined;
  findings: { kind: string; file?: string; line?: number; evidence?: string }[];
  sites: Evaluation["root_cause"]["sites"];
  /** Undefined where it is missing or withheld, as are the steps. */
  patch?: PatchFile[] | undefined;
  opening?: string | undefined;
  steps?: StepDetail[] | undefined;
}

export interface PatchFile {
  path: string;
  text: string;
}

export interface StepDetail {
  /** Undefined for what the agent said after its last action. */
  action: string | undefined;
  fields: [name: string, value: string][];
  said: string;
  ok: boolean;
  exitCode: number | undefined;
  output: string;
  diff: string;
  advice: Advice[];
}
