// What report.html embeds. It is private to one page, and no promise.
import type { Advice } from "../../episode/advice.js";
import type { Evaluation, Sealing, Verdict } from "../../grading/evaluation.js";
import type { Finding } from "../../language/finding.js";
import type { Comparison, Summary } from "../summary-schema.js";

/** Details are compressed this many episodes together, and unpacked only when one of them is opened. */
export const EPISODES_PER_CHUNK = 16;

export interface PageData {
  summary: Summary;
  published: boolean;
  /** While a run is being watched: how often the page is written again. */
  reloadMs?: number | undefined;
  /** When each run began, the earliest first. */
  began: string[];
  /** The agents compared on only one bug setting, one mode or both. */
  splits: { bug_setting: string | null; distractor: string | null; comparisons: Comparison[] }[];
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
  stop?: string | undefined;
  /** By SWE-bench's rule, on a task from there. */
  resolved?: boolean | undefined;
  flags: Flag[];
}

export type Flag = "disputed" | "false fix" | "misled" | "backed out" | "regressed" | "findings" | "SWE-bench differs";

export interface EpisodeDetail {
  /** Why parts of it are missing. */
  notices: string[];
  facts: [label: string, value: string][];
  reason?: string | undefined;
  assurance?: Evaluation["assurance"] | undefined;
  sealing?: Sealing | undefined;
  /** Why SWE-bench's rule gives another outcome than the verdict. */
  swebenchWhy?: string | undefined;
  /** The first of the tests that didn't pass, and how many more there are. */
  tests: FailingTest[];
  moreTests: number;
  /** `kept` says whether the final patch still follows it, where the trajectory tells. */
  followed?: { message: number; step: number; kept?: boolean | undefined }[] | undefined;
  lists: { title: string; help: string; items: string[] }[];
  findings: ShownFinding[];
  sites: Evaluation["root_cause"]["sites"];
  /** Undefined where it is missing or withheld, as are the steps. */
  patch?: PatchFile[] | undefined;
  opening?: string | undefined;
  steps?: StepDetail[] | undefined;
}

export interface FailingTest {
  id: string;
  kinds: ("public" | "hidden" | "disputed" | "regressed")[];
  message?: string | undefined;
}

/** A published report may keep only the kind. */
export type ShownFinding = Pick<Finding, "kind"> & Partial<Finding>;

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
