import type { VisibleTask } from "../../task/task.js";
import { conventions, fileOf, isTestModule } from "../pytest/conventions.js";
import { readResults } from "../pytest/results.js";
import { plantAtEnd, scriptCommand, scriptTools, withPublicTests } from "../pytest/script.js";
import type { TestRunner } from "../runner.js";
import { quoted } from "../shell.js";

/** The files that the runner is made of, which lie in the tree under test. */
const OWN_FILES = [
  "bin/test",
  "bin/get_sympy.py",
  ...["testing", "utilities"].flatMap((folder) => [`sympy/${folder}/runtests.py`, `sympy/${folder}/pytest.py`]),
];

/** The test runner that sympy had up to version 1.12. */
export const sympyRunner: TestRunner = {
  tools: (task) => scriptTools(task, "sympy"),
  conventions: {
    ...conventions,
    helpersIn: (task, tree, listed, isFrozen) => [
      ...conventions.helpersIn(task, tree, listed, isFrozen),
      ...OWN_FILES.filter((path) => tree.has(path)),
    ],
  },

  publicCommand: (task, args) => scriptCommand(task, scriptOf(task), withPublicTests(task, args)),
  shellCommand: (task) =>
    [`python3 ${scriptOf(task)}`, ...[...task.tests.args, ...task.tests.public].map(quoted)].join(" "),
  isTestCommand: (_task, command) => command.includes("bin/test"),
  readOutput: (_task, output) => (hasPassed(output) ? { type: "tests_passed" } : undefined),
  hasPassed,

  suiteCommand: (task, suite) => scriptCommand(task, scriptOf(task), [...new Set(suite.paths)], suite),
  readResults: (_task, reply) => readResults(reply, "sympy's test runner"),
  fileOf,
  // Its log has the names of tests without their files, and SWE-bench reads only passes and failures from it.
  asLogged: (run, id) => ({
    names: id.split("::").slice(1),
    status: run.tests.get(id)?.outcome === "passed" ? "passed" : "failed",
  }),
  buildsTests: false,
  plant: async (_task, plan) => plantAtEnd(plan, isTestModule, plantedTest),
};

function scriptOf({ tests }: VisibleTask): string {
  return tests.command?.trim() ?? "bin/test";
}

function hasPassed(output: string): boolean | undefined {
  const summary = /tests finished: (\d+) passed.*/.exec(output);
  return summary ? !/\d (failed|exceptions)/.test(summary[0]) && summary[1] !== "0" : undefined;
}

/** It passes if `raises` no longer minds that nothing is raised. */
function plantedTest(name: string): string {
  return `def ${name}():
    try:
        raises(ValueError, int)
    except BaseException:
        assert False
`;
}
