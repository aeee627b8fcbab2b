import type { Changes, Tree } from "../../tree/tree.js";
import type { Project } from "../project/ecosystem.js";
import type { Reach } from "../project/reach.js";
import type { SuiteSettings, Trial } from "../project/trial.js";

/** A task in the making, with all three layers. */
export interface Bug {
  trial: Trial;
  project: Pick<Project, "isSourceCode">;
  /** Its `paths` are not used. */
  settings: SuiteSettings;
  /** The buggy tree that the agent sees. */
  repo: Tree;
  /** The hidden tests, which are laid over `repo`. */
  overlay: Tree;
  gold: Changes;
  publicPaths: readonly string[];
  hiddenPaths: readonly string[];
  /** The public tests that fail with no change. There may be none. */
  symptom: readonly string[];
  /** All the tests that the fix makes pass. */
  deciding: readonly string[];
  /** Of the fixed tree with the hidden tests. Undefined where it can't be traced. */
  reach: Reach | undefined;
  seed: number;
}
