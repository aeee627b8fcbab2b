import { TaskError } from "../../errors.js";
import { fileOf } from "../../testing/pytest/conventions.js";
import type { Instance } from "./instances.js";
import type { Changed, Setup } from "./setup.js";

/** What `conda activate testbed` does, without the second that conda itself takes before every command. */
const ACTIVATE = `export CONDA_DEFAULT_ENV=testbed CONDA_PREFIX=/opt/miniconda3/envs/testbed
export PATH="$CONDA_PREFIX/bin:$PATH"
for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do [ ! -e "$script" ] || . "$script"; done`;

/** Every file of a pristine tree is dated 2000, so this builds only after a change to compiled source. */
const BUILD_EXTENSIONS = `changed=$(find . -type f -newermt 2001-01-01 | grep -E '\\.(pyx|pxd|pxi|tp|c|cpp|h)$')
[ -z "$changed" ] || python setup.py build_ext --inplace`;

const COMPILED = ["astropy/astropy", "matplotlib/matplotlib", "scikit-learn/scikit-learn"];

/** How a Python instance is tested, or undefined if it doesn't look like one. */
export function pythonSetup(instance: Instance, changed: Changed): Setup | undefined {
  const tests = testsOf(instance, changed.tests);
  const build = COMPILED.includes(instance.repo) ? BUILD_EXTENSIONS : undefined;
  return tests && { workspace: { activate: ACTIVATE, build }, tests };
}

/** SWE-bench runs the files that the test patch changes. */
function testsOf(instance: Instance, changed: readonly string[]): Setup["tests"] | undefined {
  const modules = changed.filter((path) => path.endsWith(".py"));
  switch (instance.repo) {
    case "django/django":
      return {
        runner: "unittest",
        command: `tests/runtests.py --settings=test_sqlite${/^1\.\d$/.test(instance.version ?? "") ? "" : " --parallel 1"}`,
        hidden: modules.length > 0 ? modules : ["tests"],
        // Before version 3, the image has a copy of Django installed, which the tree must come before.
        env: { PYTHONPATH: ".", PYTHONIOENCODING: "utf8" },
      };
    case "sympy/sympy":
      if (modules.length === 0) throw new TaskError("its test patch changes no Python file, so it names no test");
      return {
        runner: "sympy",
        args: ["-C"],
        hidden: modules,
        env: { PYTHONWARNINGS: "ignore::UserWarning,ignore::SyntaxWarning" },
      };
    default:
      return pytestTests(instance, changed);
  }
}

/** Of the changed files, only those that hold a listed test are run: the others are helpers and data. */
function pytestTests(
  { repo, FAIL_TO_PASS, PASS_TO_PASS }: Instance,
  changed: readonly string[],
): Setup["tests"] | undefined {
  if (!FAIL_TO_PASS.some((id) => /^\S+\.(py|rst)::/.test(id))) return undefined;
  const named = new Set([...FAIL_TO_PASS, ...PASS_TO_PASS].filter((id) => /^\w\S*\.\w+::/.test(id)).map(fileOf));
  const hidden = changed.filter((path) => named.has(path));
  return {
    runner: "pytest",
    hidden: FAIL_TO_PASS.some((id) => hidden.includes(fileOf(id))) ? hidden : [...named],
    // Its image has a copy installed too.
    ...(repo === "psf/requests" && { env: { PYTHONPATH: "." } }),
  };
}
