import type { SandboxPool } from "../../sandbox/pool.js";
import type { TaskLimits } from "../../task/schema.js";
import type { VisibleTask } from "../../task/task.js";
import type { Changes, Tree } from "../../tree/tree.js";
import type { Reach } from "./reach.js";
import type { SuiteSettings, Trial } from "./trial.js";

/** A language with its package managers and test runners. ecosystems.ts has the table. */
export interface Ecosystem {
  /** As messages name it. */
  readonly name: string;
  /** Whether a file is code in its language, by its name. */
  owns(path: string): boolean;
  /**
   * Runs nothing and refuses nothing, since every ecosystem that has code in a repository is asked before one is chosen.
   * `given` are the files and folders that the user calls the suite.
   */
  open(versions: Versions, given: readonly string[]): Project;
}

/** A repository before a change and after it. To work with one tree alone, give it as both. */
export interface Versions {
  before: Tree;
  after: Tree;
  /** When the change was committed. */
  date: Date;
}

/** What becomes of a file that the commit changes: part of the suite, part of the gold patch, or left as it was. */
export type Role = "test" | "source" | "other";

/** What an ecosystem makes of one repository. A `TaskError` from `findSuite` or `setups` refuses the commit. */
export interface Project {
  roleOf(path: string): Role;
  /** Whether a file is a test, or a helper or data file that belongs to the tests. Those are frozen. */
  isTest(path: string): boolean;
  /** Whether a file is code that the project ships: no test, example or build script. */
  isSourceCode(path: string): boolean;
  /** The outermost folder around a file that holds nothing but what belongs to the tests. */
  testFolderOf(path: string): string | undefined;

  /** The sorted files of a tree that hold the suite. `changed` are the commit's changes to tests. */
  findSuite(tree: Tree, changed: Changes): string[];
  /** Those files as `tests.public` lists them, where a folder may stand for several. */
  listSuite(tree: Tree, files: readonly string[]): string[];
  /**
   * The ways to run these test files that are worth trying, best first. There is at least one. Call it through
   * `setupsFor`, which puts the chosen image and Dockerfile into them.
   */
  setups(suite: readonly string[], choice?: EnvironmentChoice): Promise<Setup[]>;

  /** Tells whether these changes add or change the test with an id. The id may also be of a file that didn't load. */
  ownTests(changed: Changes): Promise<(id: string) => boolean>;
  /** The ids of a file's tests, as far as reading it tells. Those that `--test` doesn't name are then never run. */
  testsIn?(tree: Tree, path: string): Promise<string[]>;
  /** What to list in `tests.exclude` for a test whose id differs from run to run. Default: its file. */
  groupOf?(id: string): string;

  /** Runs the suite once, to learn what each test runs of the source. Undefined if that left no record. */
  traceReach?(trial: Trial, tree: Tree, settings: SuiteSettings): Promise<Reach | undefined>;

  /** These files and all of the tree that they import, nearest first. The draft spec describes them in this order. */
  importClosure(tree: Tree, paths: readonly string[]): Set<string>;
  /** Whether a name that is defined in the source is part of the API. */
  isPublic(name: string): boolean;
  /** Tells which files `--trim` must keep along with these. Default: their import closure. */
  neededWith?(tree: Tree, paths: readonly string[]): (path: string) => boolean;
}

/** What the user has chosen in place of the stock image and the project's own way to install. */
export interface EnvironmentChoice {
  /** A release such as 3.12, which `image` or else the stock image has. */
  python?: string | undefined;
  image?: string | undefined;
  /** Its text. */
  dockerfile?: string | undefined;
}

/** One way to install a project and run its suite. The fields down to `generated` go into the task as they are. */
export interface Setup {
  /** Default: the task format's. */
  image?: string;
  /**
   * The Dockerfile and the files beside it, by their paths in the task's folder. `repo/` may lack the commit's changes to
   * dependencies, so what the installer reads belongs among these files.
   */
  buildFiles: Tree;
  workspace?: { activate?: string; build?: string };
  /** With no `runner`, the task is in version 1 of the format, and has no `workspace` and only that version's limits. */
  tests: Omit<VisibleTask["tests"], "public">;
  limits?: Partial<TaskLimits>;
  /** Globs for `tests.frozen`, where the runner doesn't know its own settings. */
  frozen?: readonly string[];
  /** Stand-ins for files that an install would write. They are laid into the tree. */
  generated: Tree;

  /** What the user is told while the image is built. */
  step: string;
  /** Remarks for the author. They also follow a refusal, which they may explain. */
  notes?: readonly string[];
  /** What to try next. It is shown only with a refusal. */
  hint?: string | undefined;
  /** The setup to use in this one's place, with exact versions. Throws a `TaskError` if there are none that fit. */
  resolve?: ((pool: SandboxPool) => Promise<Setup>) | undefined;
  /** If present, the setup is tried only when what went wrong with an earlier one matches this. */
  mends?: RegExp | undefined;
  /**
   * A setup that mends what a run with the fix complained of, if one is known. It runs in the same container, so it may
   * differ only in `generated`, `workspace.build`, `tests.command`, `tests.args` and `notes`.
   */
  mend?(complaints: string): Setup | undefined;
  /** Whether the next setup may do better, although this one makes a task by leaving out the tests that complain so. */
  lacksPackages?(complaints: string): boolean;
}
