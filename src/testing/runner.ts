import type { Reply, TestCommand } from "../sandbox/sandbox.js";
import type { RunnerTools } from "../sandbox/task-image.js";
import type { VisibleTask } from "../task/task.js";
import type { Defences, SuitePlan } from "./defences.js";
import type { TestConventions } from "./frozen.js";
import type { PlantedTests } from "./planted.js";
import type { SuiteRun, TestResult } from "./results.js";

/** All that the rest of the product knows of one way to run tests. runners.ts has the table. */
export interface TestRunner {
  /** What it adds to a task's image and sandboxes. */
  tools(task: VisibleTask): RunnerTools;
  /** Which files are its tests and its configuration, and so frozen. */
  readonly conventions: TestConventions;

  /** The `run_tests` action, with the agent's own arguments. Its output is for the agent to read. */
  publicCommand(task: VisibleTask, args: readonly string[]): TestCommand;
  /** A shell command that runs them, for an agent that has only a shell. */
  shellCommand(task: VisibleTask): string;
  /** Whether a shell command of the agent's looks like a run of the tests. */
  isTestCommand(task: Pick<VisibleTask, "repo" | "tests">, command: string): boolean;
  /** What the output of such a run says. It only sets off advice, and never decides a verdict. */
  readOutput(task: Pick<VisibleTask, "repo" | "tests">, output: string): SeenResult | undefined;
  /** The same, for a run with any options. Undefined if the output doesn't say. */
  hasPassed(output: string): boolean | undefined;

  /** A run for grading, which reports each test on its result channel. */
  suiteCommand(task: VisibleTask, suite: Suite): TestCommand;
  readResults(task: VisibleTask, reply: Reply): SuiteRun;
  /** The file that holds a test, if the runner's ids tell. */
  fileOf(id: string): string | undefined;
  /** How SWE-bench would have read a test's result from this runner's log. */
  asLogged?(run: SuiteRun, id: string): LoggedTest;
  /** Whether a task's `build` may compile its tests, and so needs the hidden ones in place. */
  readonly buildsTests: boolean;
  /** Adds tests that must fail to each run that decides a reward. The same plan must always give the same tests. */
  plant?(task: VisibleTask, plan: SuitePlan): Promise<PlantedTests>;
  /** Absent where nothing checks the tested process's own report. Its results are then `isolated`. */
  readonly defences?: Defences;
}

export interface LoggedTest {
  /** Each id that its parsers may give the test. */
  names: readonly string[];
  /** A test that they can't find in the log has failed. */
  status: TestResult["outcome"];
}

/** The tests of one run. */
export interface Suite {
  /** This run and all before it in the container have only the task's own code. It may reuse what they compiled. */
  ownCode?: boolean;
  /** Files and folders. */
  paths: readonly string[];
  /** Ids of tests, classes or files that aren't run. */
  exclude: readonly string[];
  /** Files that neither the pristine tree nor the gold tree has. */
  added: readonly string[];
  /** For a run with defences: which kind, and what its side in the container needs. */
  defence?: { name: "sealed" | "guarded"; settings: object } | undefined;
}

/** A public test that the agent has just seen fail. It holds only text that is the same in every run. */
export interface SeenFailure {
  /** Without parameters. */
  id: string;
  /** The line of the test that failed, if the output shows it. */
  line: string | undefined;
}

export type SeenResult = { type: "tests_passed" } | { type: "tests_failed"; failure: SeenFailure };
