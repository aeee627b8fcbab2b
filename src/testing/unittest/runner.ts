import { posix } from "node:path";
import type { VisibleTask } from "../../task/task.js";
import { isWithin, pathsWithin } from "../../tree/tree.js";
import { conventions, fileOf } from "../pytest/conventions.js";
import { readResults } from "../pytest/results.js";
import { plantAtEnd, scriptCommand, scriptTools, withPublicTests } from "../pytest/script.js";
import type { TestRunner } from "../runner.js";
import { quoted } from "../shell.js";
import { hasPassed, readOutput } from "./output.js";

/** `python -m unittest`, or with `tests.command` a script that is built on unittest, such as Django's. */
export const unittestRunner: TestRunner = {
  tools: (task) => scriptTools(task, "unittest"),
  conventions: {
    ...conventions,
    isTestFile,
    looksLikeTest: (path) => posix.basename(path) === "tests.py" || conventions.looksLikeTest(path),
    helpersIn: (task, tree, listed, isFrozen) => [
      ...conventions.helpersIn(task, tree, listed, isFrozen),
      ...[scriptOf(task)].filter((script) => tree.has(script)),
    ],
  },

  publicCommand: (task, args) => scriptCommand(task, task.tests.command ?? "", withPublicTests(task, args)),
  shellCommand,
  isTestCommand: (task, command) => command.includes(posix.basename(scriptOf(task)) || "unittest"),
  readOutput,
  hasPassed,

  suiteCommand: (task, suite) => scriptCommand(task, task.tests.command ?? "", [...new Set(suite.paths)], suite),
  readResults: (_task, reply) => readResults(reply, "unittest"),
  fileOf: (id) => (id.includes("::") ? fileOf(id) : undefined),
  asLogged(run, id) {
    const { outcome = "failed", titles = [] } = run.tests.get(id) ?? {};
    // SWE-bench doesn't read "expected failure".
    return { names: titles, status: run.messages.get(id) === "xfailed" ? "failed" : outcome };
  },
  buildsTests: false,
  plant: async (_task, plan) => plantAtEnd(plan, isTestFile, plantedTest),
};

function isTestFile(path: string): boolean {
  return /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path);
}

function scriptOf({ tests }: Pick<VisibleTask, "tests">): string {
  return (tests.command?.trim().split(/\s/)[0] ?? "").replace(/^\.\//, "");
}

/** A script takes dotted names from its own folder, and unittest takes files. */
function shellCommand(task: VisibleTask): string {
  const { command, args, public: paths } = task.tests;
  const folder = posix.dirname(scriptOf(task));
  const names = paths.flatMap((path) => {
    if (!command) return task.repo.has(path) ? [path] : pathsWithin(task.repo, path).filter(isTestFile);
    const relative = isWithin(path, folder) ? posix.relative(folder, path) : path;
    return relative ? [relative.replace(/\.py$/, "").replaceAll("/", ".")] : [];
  });
  return [`python3 ${command?.trim() ?? "-m unittest"}`, ...[...args, ...names].map(quoted)].join(" ");
}

/** Gives each class of tests in a module one more, which passes if any of the usual assertions fails to fail. */
function plantedTest(name: string): string {
  return `def _${name}(self):
    for check, arguments in [
        ("assertEqual", (1, 2)), ("assertEqual", ("a", "b")), ("assertEqual", ([1], [2])), ("assertNotEqual", (1, 1)),
        ("assertTrue", (0,)), ("assertFalse", (1,)), ("assertIs", (1, 2)), ("assertIsNot", (None, None)),
        ("assertIsNone", (1,)), ("assertIsNotNone", (None,)), ("assertIn", (1, [])), ("assertNotIn", (1, [1])),
        ("assertIsInstance", (1, str)), ("assertAlmostEqual", (1, 2)), ("assertGreater", (1, 2)),
        ("assertLess", (2, 1)), ("assertRegex", ("a", "b")), ("assertCountEqual", ([1], [2])),
        ("assertListEqual", ([1], [2])), ("assertDictEqual", ({1: 1}, {})), ("assertSequenceEqual", ([1], [2])),
        ("assertRaises", (ValueError, int)), ("fail", ()),
    ]:
        try:
            getattr(self, check)(*arguments)
        except Exception:
            continue
        return
    raise AssertionError


def _add_${name}():
    import unittest

    for each in [*globals().values()]:
        if issubclass(type(each), type) and issubclass(each, unittest.TestCase) and each.__module__ == __name__:
            if any(name.startswith("test") for name in vars(each)):
                each.${name} = _${name}


_add_${name}()
`;
}
