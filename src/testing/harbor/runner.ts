import { isSourceFile } from "../../language/source-files.js";
import { packagePath } from "../../package.js";
import { RUNNER_FOLDER } from "../../sandbox/task-image.js";
import { readTree } from "../../tree/read.js";
import type { TestRunner } from "../runner.js";
import { readRewards } from "./rewards.js";

/** The folder of the workspace in which Harbor's own files arrive. images/harbor/runner/start.sh moves them out. */
export const HARBOR_FOLDER = ".harbor";
const VERIFIER_SCRIPT = `${HARBOR_FOLDER}/tests/test.sh`;

const NO_PUBLIC_TESTS = "echo 'This task lists no public tests. Run any that the project has with a command.'; false";

/** A Harbor task's verifier, which is hidden, and reports by writing a reward file. */
export const harborRunner: TestRunner = {
  tools: (task) => ({
    files: readTree(packagePath("images/harbor/runner")),
    prepare: `sh ${RUNNER_FOLDER}/prepare.sh`,
    variables: (image) => ({ ...image, ...task.tests.env }),
  }),
  conventions: {
    isTestFile: (path) => path === VERIFIER_SCRIPT,
    looksLikeTest: () => false,
    isConfiguration: () => false,
    isCode: isSourceFile,
    affectsOtherTests: () => false,
    helpersIn: () => [],
  },

  publicCommand: () => ({ command: NO_PUBLIC_TESTS }),
  shellCommand: () => NO_PUBLIC_TESTS,
  isTestCommand: () => false,
  readOutput: () => undefined,
  hasPassed: () => undefined,

  suiteCommand: () => ({ command: `exec sh ${RUNNER_FOLDER}/verify.sh` }),
  readResults: (_task, reply) => readRewards(reply),
  fileOf: () => VERIFIER_SCRIPT,
  buildsTests: false,
};
