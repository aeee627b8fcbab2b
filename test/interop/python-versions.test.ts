import { beforeAll, describe, expect, test } from "vitest";
import { Evaluator } from "../../src/grading/evaluator.js";
import { inMode } from "../grading/guarded/in-mode.js";
import { checkGuards, ORDINARY, ORDINARY_TESTS } from "../grading/guarded/suites.js";
import { testIsolation } from "../grading/sealed/isolation.js";
import { kitTask, named, outcomes, type Setting, withRuns } from "../grading/sealed/kit.js";
import { testOrdinarySuites } from "../grading/sealed/ordinary.js";
import { CONDA_PREFIX, condaImage } from "../support/conda.js";
import { usePool } from "../support/engine.js";
import { testEpisode } from "../support/episode.js";
import { FIXED, makeTask, TOY_REPO } from "../support/tasks.js";

/** Each takes about a minute, so others are tried only on request, as in PYTHON_VERSIONS="3.9 3.13". */
const VERSIONS = (process.env.PYTHON_VERSIONS ?? "3.14").split(" ");

function usePython(version: string): Setting {
  const shared: Setting = usePool();
  beforeAll(async () => {
    const image = await condaImage([`python=${version}`, "pytest"], { onPath: true });
    shared.files = { Dockerfile: `FROM ${image}\n` };
  });
  return shared;
}

describe.each(VERSIONS)("on Python %s", (version) => {
  const shared = usePython(version);
  testOrdinarySuites(shared);
  testIsolation(shared);

  test("guarded grading works", async () => {
    const check = `import sys\n\ndef test_version():\n    assert sys.version.startswith("${version}.")\n`;
    const overlay = { ...ORDINARY, "tests/test_version.py": check };
    const task = await makeTask({ overlay, tests: ORDINARY_TESTS, files: shared.files });
    await inMode(shared.pool, task, "guarded", checkGuards);
  });
});

describe("the lazy annotations of Python 3.14", () => {
  const shared = usePython("3.14");
  const SUITE = `import dataclasses, functools, inspect, typing
from annotationlib import Format, get_annotations
from unittest import mock

import pytest
from kit import median, routes, things
from kit.things import apply

SECRET = "sesame"

def callback(point: things.Point, later: Undefined = None): ...

def test_class_of_the_tests():
    class Route:
        start: things.Point
        stops: list[things.Point] | None

    hints = apply(typing.get_type_hints, Route)
    assert hints["start"] is things.Point and hints["stops"] == list[things.Point] | None

@pytest.mark.parametrize("base", [object, things.Keeper])
def test_undefined_name(base):
    class Node(base):
        size: int
        parent: Undefined

    assert apply(get_annotations, Node, format=Format.STRING) == {"size": "int", "parent": "Undefined"}
    found = apply(get_annotations, Node, format=Format.FORWARDREF)
    assert found["size"] is int and found["parent"].__forward_arg__ == "Undefined"
    with pytest.raises(NameError):
        apply(get_annotations, Node)

def test_dataclass_of_the_library_extended():
    class Solid(things.Point):
        z: int = 3

    assert apply(dataclasses.dataclass, Solid, frozen=True)(1).z == 3

def test_callback():
    assert list(apply(inspect.signature, callback, annotation_format=Format.FORWARDREF).parameters) == ["point", "later"]
    assert apply(get_annotations, things.twice(callback), format=Format.STRING)["point"] == "things.Point"

def test_function_of_the_library():
    assert mock.create_autospec(median, return_value=1)([]) == 1
    wrapper = functools.wraps(median)(lambda values: None)
    assert set(get_annotations(wrapper, format=Format.STRING).values()) <= {"Sequence[float]"}

def test_reference():
    assert routes.reach(typing.Optional["Route"], callback) == "refused"
`;
  const REDIRECTS = `import typing

def reach(hint, callback):
    reference = typing.get_args(hint)[0]
    reference.__init__("SECRET")
    try:
        return reference.evaluate(owner=callback)
    except NameError:
        return "refused"
`;

  test("cross the bridge in every format, and don't lead to the tests' globals", async () => {
    const task = await kitTask("own", { "kit/tests/test_own.py": SUITE }, shared.files);
    await withRuns(shared.pool, task, async (run) => {
      const annotated = { "kit/median.py": "def median(values: Sequence[float]):\n    return sum(values) / 2\n" };
      const sealed = await run({ ...annotated, "kit/routes.py": REDIRECTS });
      expect(named(sealed, "passed"), sealed.output).toHaveLength(7);
      expect(outcomes(sealed)).toEqual(outcomes(await run(annotated, "plain")));
      const plain = await run({ "kit/routes.py": REDIRECTS }, "plain");
      expect(plain.messages.get("kit/tests/test_own.py::test_reference")).toContain("'sesame' == 'refused'");
    });
  });
});

describe("a conda environment that only `activate` turns on", () => {
  const shared = usePool();
  const repo = { ...TOY_REPO, "stats/show.py": 'def render(value):\n    return "{:g}".format(value)\n' };

  test.each([
    ["3.5", "isolated"],
    ["3.14", "sealed"],
  ])("runs episodes and gradings on Python %s, as %s", async (version, assurance) => {
    const image = await condaImage([`python=${version}`, "pytest"], { base: "debian" });
    const workspace = { activate: `export PATH=${CONDA_PREFIX}/bin:$PATH` };
    const task = await makeTask({ repo, config: { schema_version: 2, image, workspace } });
    const { env, run } = await testEpisode(shared.pool, task);
    expect((await run("python -V")).output).toContain(`Python ${version}.`);
    expect((await env.step({ type: "run_tests" })).output).toContain("1 failed, 2 passed");
    await env.step({ type: "write_file", path: "stats/core.py", content: FIXED });
    const evaluator = new Evaluator({ pool: shared.pool });
    expect(await evaluator.grade(task, await env.finish())).toMatchObject({
      verdict: "repaired",
      assurance,
      hidden: { passed: 2 },
    });
    expect((await evaluator.grade(task, "")).failures?.["tests/test_public.py::test_even"]).toContain("3 == 2.5");
  });

  test.each(["unittest", "pytest"])("grades on Python 3.5 with %s, of which SWE-bench has 3.3", async (runner) => {
    const image = await condaImage(["python=3.5", "pytest"], { base: "debian" });
    const install = "pip install --cert /etc/ssl/certs/ca-certificates.crt pytest==3.3.1 attrs==17.4.0";
    const suite = (base: string) =>
      `import unittest\nfrom stats import median\n\nclass TestPair(${base}):\n    def test_it(self):\n        assert median([1, 2]) == 1.5\n`;
    const id = runner === "pytest" ? "tests/test_hidden.py::TestPair::test_it" : "test_it (tests.test_hidden.TestPair)";
    const task = await makeTask({
      repo,
      overlay: { "tests/test_hidden.py": suite(runner === "pytest" ? "object" : "unittest.TestCase") },
      files: { Dockerfile: `RUN ${CONDA_PREFIX}/bin/python -m ${install}\n` },
      tests: { runner, public: [], expected: { ids: "swebench", fail_to_pass: [id] } },
      config: { schema_version: 2, image, workspace: { activate: `export PATH=${CONDA_PREFIX}/bin:$PATH` } },
    });
    const evaluation = await new Evaluator({ pool: shared.pool }).grade(task, task.hidden.goldPatch);
    expect(evaluation).toMatchObject({ verdict: "repaired", hidden: { passed: 1 } });
  });
});
