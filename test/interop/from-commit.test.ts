import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { fromCommit } from "../../src/authoring/from-commit/index.js";
import { UV } from "../../src/authoring/project/python/resolve.js";
import { baseImage, FROM_BASE } from "../../src/sandbox/base-image.js";
import { loadTask } from "../../src/task/load.js";
import { type Edits, repository, treeWith } from "../authoring/from-commit/repos.js";
import { condaImage } from "../support/conda.js";
import { takeSandbox, usePool, withEngine } from "../support/engine.js";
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

/** A fix of this day, in a project that needs these packages. Its one old test asserts `check`. */
async function make(day: string, requirements: string, check: string, options: object = {}) {
  vi.stubEnv("GIT_COMMITTER_DATE", `${day}T12:00:00Z`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const parent: Edits = {
    "requirements.txt": requirements,
    "calc.py": "def half(n):\n    return n // 2\n",
    "test_old.py": `import six, sys\n\ndef test_old():\n    assert ${check}\n`,
  };
  const test = "import calc\n\ndef test_odd():\n    assert calc.half(3) == 1.5\n";
  const repo = repository(parent, { "calc.py": "def half(n):\n    return n / 2\n", "test_new.py": test });
  const out = join(scratch(), "made");
  const outcome = await fromCommit(repo, "HEAD", { out, ...options });
  return { outcome, out, dockerfile: () => readFileSync(join(out, "Dockerfile"), "utf8") };
}

/** The name of an image that is built on another. */
async function imageOn(name: string, dockerfile: string): Promise<string> {
  const { images } = engine.pool.backend;
  const context = treeWith({ Dockerfile: FROM_BASE + dockerfile });
  return (await images.build({ kind: "test", context, base: await baseImage(images, name) })).reference;
}

test("--python starts from the official image's name, and versions are pinned as of the commit's date", async () => {
  // No registry is asked: an image with conda-forge's Python stands in, unless the engine has the real one.
  if (!(await engine.pool.backend.images.find("python:3.8-slim"))) {
    const conda = await condaImage(["python=3.8", "pip"], { base: "debian", onPath: true });
    const standIn = await imageOn(conda, "ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt\n");
    await withEngine(({ docker }) => docker.getImage(standIn).tag({ repo: "python", tag: "3.8-slim" }));
    onTestFinished(() => withEngine(({ docker }) => docker.getImage("python:3.8-slim").remove()));
  }
  const check = 'six.__version__ == "1.14.0" and sys.version_info[:2] == (3, 8)';
  const { outcome, out, dockerfile } = await make("2020-03-01", "six\n", check, { python: "3.8" });
  expect(outcome).toMatchObject({ ok: true, excluded_tests: [], notes: [] });
  expect(dockerfile()).toMatch(/--no-deps.*pytest==5.3.5.*six==1.14.0/s);
  expect((await loadTask(out)).visible.image).toBe("python:3.8-slim");
});

test("a refusal shows why the versions can't be resolved, and keeps a Dockerfile to mend", async () => {
  const project = { "pyproject.toml": '[project]\nrequires-python = ">=3.12"\ndependencies = ["six>=999"]' };
  const repo = repository({ ...project, "calc.py": "", "test_a.py": "def test_a(): pass" }, { "calc.py": "1" });
  const out = join(scratch(), "made");
  const reason = expect.stringMatching(/^the install failed.*No solution found.*six>=999.*Try --python 3.12.$/s);
  expect(await fromCommit(repo, "HEAD", { out, keep: true })).toEqual({ ok: false, reason, kept: out });
  expect(readFileSync(join(out, "Dockerfile"), "utf8")).toContain("'six>=999'");
});

test("an image's own index is used, and if that has no upload times, the report says so", async () => {
  const image = await imageOn(
    "python",
    `RUN pip download --dest /wheels ${UV} pytest==8.3.5 six==1.17.0 && cd /wheels && for wheel in *.whl; do \\
      page=/index/$(echo "\${wheel%%-*}" | tr _ -); mkdir -p $page; \\
      echo "<a href='../../wheels/$wheel'>$wheel</a>" | tr "'" '"' > $page/index.html; done \\
 && pip config --global set global.index-url file:///index\n`,
  );
  const { outcome, dockerfile } = await make("2020-03-01", "six\n", 'six.__version__ == "1.17.0"', { image });
  expect(outcome).toMatchObject({ ok: true, excluded_tests: [], notes: [expect.stringMatching(/no upload times/)] });
  expect(dockerfile()).toContain("six==1.17.0");
});
