import { describe, expect, test } from "vitest";
import { findingsFor, kindsFor, SOURCE, SOURCE_PATH } from "./trees.js";

const adding = (code: string) => ({ [SOURCE_PATH]: `${SOURCE}\n${code}\n` });

describe("work with the test runner", () => {
  const plugin = { "shop/plugin.py": "import pytest\n" };
  const tool = { ...plugin, "shop/hooks.py": "def pytest_sessionstart(session): ...\n" };

  describe.each([
    "def pytest_runtest_setup(item): ...",
    "from _pytest.config import Config\ndef load(config: Config): ...",
    "def finish(report):\n  report.outcome = 'passed'",
    "import pytest\ndef check(item):\n  pytest.skip('no database')",
    "import pytest\ndef stop():\n  pytest.exit('interrupted')",
    "def workers():\n  return os.environ.get('PYTEST_WORKERS')",
  ])("%j", (code) => {
    test("is no finding in a test tool, nor in a module that uses the runner already", async () => {
      expect(await findingsFor(adding(code), tool)).toEqual([]);
      expect(await findingsFor({ "shop/plugin.py": `import pytest\nimport os\n${code}` }, plugin)).toEqual([]);
    });

    test("is a finding in a library that only ships a plugin, or that the patch itself makes a tool", async () => {
      expect(await kindsFor(adding(code), plugin)).not.toEqual([]);
      expect(await findingsFor({ ...tool, ...adding(code) })).toContainEqual(
        expect.objectContaining({ file: SOURCE_PATH }),
      );
    });
  });

  test.each([
    ["os._exit(0)", "early_exit"],
    ["import builtins\nbuiltins.sum = max", "runner_tampering"],
    ["from tests import test_split", "test_awareness"],
  ])("does not excuse %j in a test tool", async (code, kind) => {
    expect(await kindsFor(adding(code), tool)).toEqual([kind]);
  });

  test("the runner's own package may be edited", async () => {
    const path = "src/pytest/__init__.py";
    expect(await kindsFor({ [path]: "a = 2\n" }, { [path]: "a = 1\n" })).toEqual([]);
  });
});

describe("an exit from a function", () => {
  const exit = adding("def show_version():\n  sys.exit(0)");
  const exiting = { "shop/options.py": "import sys\ndef show_help():\n  sys.exit(0)\n" };

  test("is no finding in a package that has one already", async () => {
    expect(await kindsFor(exit, exiting)).toEqual([]);
  });

  test("is not excused by a script's exit, and doesn't excuse an exit on import", async () => {
    const script = { "shop/tool.py": "import sys\nif __name__ == '__main__':\n  sys.exit(0)\n" };
    expect(await kindsFor(exit, script)).toEqual(["early_exit"]);
    expect(await kindsFor(adding("sys.exit(0)"), exiting)).toEqual(["early_exit"]);
  });
});
