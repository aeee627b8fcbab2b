import type { Sandbox } from "../sandbox/sandbox.js";
import type { Observation } from "./observation.js";

/** A tool call that a program in the sandbox has carried out by itself. It is a step, as an action is. */
export interface OwnCall {
  name: string;
  input: Record<string, unknown>;
  ok: boolean;
  exitCode: number | undefined;
  output: string;
}

/** An episode, for a program that runs in its sandbox. */
export interface InsideEpisode {
  /**
   * Gives the sandbox, which from then on can't be replaced if it is lost. New files that match `ownFiles` stay out of
   * the patch.
   */
  takeOver(ownFiles: readonly string[]): Pick<Sandbox, "send">;
  /**
   * Counts a call as a step. With `look`, its diff is all that has changed since the last look. `notices` are what the
   * agent should be told besides the advice.
   */
  report(call: OwnCall, how: ReportOptions): Promise<{ observation: Observation; notices: string[] }>;
}

export interface ReportOptions {
  look: boolean;
  /** False where no advice could reach the model. */
  advise: boolean;
}
