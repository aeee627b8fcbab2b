import { join } from "node:path";
import { expect, test } from "vitest";
import { fromCommit } from "../../src/authoring/from-commit/index.js";
import { loadTask } from "../../src/task/load.js";
import { repository } from "../authoring/from-commit/repos.js";
import { takeSandbox, usePool } from "../support/engine.js";
import { scratch } from "../support/scratch.js";

const engine = usePool();

test("test dependencies are installed, and neither tools nor a release of the project that one brings in", async () => {
  // python-dateutil needs a package named six.
  const tests = `import dateutil, six, wcwidth\n\ndef test_width():\n    assert wcwidth.wcswidth("a") == 1\n`;
  const repo = repository(
    {
      "pyproject.toml": `[project]
name = "six"
optional-dependencies.test = ["python-dateutil", "pytest-cov", "flake8"]
optional-dependencies.dev = ["wcwidth", "requests"]
`,
      "six.py": "VALUE = 5\n",
      "test_six.py": tests,
    },
    { "six.py": "VALUE = 6\n", "test_value.py": "import six\n\ndef test_value():\n    assert six.VALUE == 6\n" },
  );
  const out = join(scratch(), "made");
  expect(await fromCommit(repo, "HEAD", { out })).toMatchObject({ ok: true, excluded_tests: [] });

  await using sandbox = await takeSandbox(engine.pool, (await loadTask(out)).visible, "grading");
  const { output } = await sandbox.send({
    op: "run",
    command: "ls /usr/local/lib/*/*-packages",
    timeoutS: 60,
  });
  expect(output).toMatch(/dateutil.*wcwidth/s);
  expect(output).not.toMatch(/six|cov|flake8|requests/);
});

test("an optional dependency is installed when the commit's test skips without it", async () => {
  const source = (width: string) =>
    `try:\n    import wcwidth\nexcept ImportError:\n    wcwidth = None\n\nwidth = ${width}\n`;
  const repo = repository(
    {
      "setup.cfg": "[options.extras_require]\nwide = wcwidth\n",
      "cells.py": source("len"),
      "test_plain.py": 'import cells\n\ndef test_plain():\n    assert cells.width("a") == 1\n',
    },
    {
      "cells.py": source("wcwidth.wcswidth if wcwidth else len"),
      "test_wide.py": `import cells, pytest

@pytest.mark.skipif(not cells.wcwidth, reason="needs wcwidth")
def test_wide():
    assert cells.width("語") == 2
`,
    },
  );
  const outcome = await fromCommit(repo, "HEAD", { out: join(scratch(), "made") });
  expect(outcome).toMatchObject({ ok: true, fixed_tests: ["test_wide.py::test_wide"] });
});
