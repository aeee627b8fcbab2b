import type { Tree } from "../tree/tree.js";
import type { Action } from "./action.js";
import type { Advice } from "./advice.js";
import type { Observation } from "./observation.js";
import type { OwnCall } from "./own-call.js";
import type { Usage } from "./usage.js";

/** All that happens in an episode, in order. The trajectory and the misled tracker are made from these alone. */
export type EpisodeEvent =
  | { type: "started"; first: Observation }
  /** The agent said or spent something. */
  | { type: "remark"; message?: string | undefined; usage?: Usage | undefined }
  | StepEvent
  /** `tree` is the final one, which a background process may have changed since the last step. */
  | { type: "ended"; steps: number; tree: Tree };

export interface StepEvent {
  type: "step";
  /** Undefined if `input` was no action. */
  action: Action | undefined;
  input: unknown;
  /** In place of both, for a program with tools of its own. */
  call?: OwnCall | undefined;
  observation: Observation;
  /** The observation's messages, with what the agent doesn't see of them. */
  advice: Advice[];
  /** The workspace after the step. */
  tree: Tree;
}

/** The episode waits for it, except on a remark. What it throws stops the episode, and is never blamed on the agent. */
export type EpisodeListener = (event: EpisodeEvent) => void | Promise<void>;
