import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { importSwebench } from "../../src/authoring/swebench/index.js";
import { loadTask, loadTasks } from "../../src/task/load.js";
import { asLogged } from "../../src/testing/pytest/logged.js";
import { addResult, emptyRun } from "../../src/testing/results.js";
import { cli } from "../support/cli.js";
import { newOut, readJsonFile } from "../support/runs.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { BUGGY, FIXED, patchOf, TOY_REPO, treeOf } from "../support/tasks.js";
import { testbedImage } from "../support/testbed.js";

const REPO = { ...TOY_REPO, "tests/test_retired.py": "def test_old():\n    pass\n" };
const diff = (files: Record<string, string | null>) => patchOf(treeOf(REPO), files).toString();

const TESTS = `import os

import pytest
from stats import median, spread


@pytest.mark.parametrize("name, values, expected", [("two words", [1, 2], 1.5), ("two more", [2, 4], 3)])
def test_even(name, values, expected):
    assert median(values) == expected


def test_spread():
    assert spread([1, 5]) == 4


def test_nothing_is_left():
    assert not os.path.exists("tests/test_retired.py")


def test_unlisted():
    assert False
`;

const INSTANCE = {
  instance_id: "Acme__stats-7",
  repo: "Acme/stats",
  version: "1.0",
  problem_statement: "The median is off\r\n\r\nWith an even count it gives the upper middle value.",
  patch: diff({ "stats/core.py": FIXED }),
  test_patch: diff({ "tests/test_public.py": TESTS, "tests/helper.py": "x = 1\n", "tests/test_retired.py": null }),
  FAIL_TO_PASS: ["tests/test_public.py::test_even[two"],
  PASS_TO_PASS: ["tests/test_public.py::test_spread", "tests/test_public.py::test_nothing_is_left", "[100%]"],
};

const fileWith = (content: string | Buffer) => join(writeFiles(scratch(), { records: content }), "records");
const jsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

async function imported(changes: object, image?: string) {
  const out = newOut();
  const [conversion] = await importSwebench(fileWith(jsonLines([{ ...INSTANCE, ...changes }])), { out, image });
  return conversion?.status === "refused" ? conversion.reason : loadTask(join(out, INSTANCE.instance_id));
}

describe("records", () => {
  const asPublished = {
    ...INSTANCE,
    FAIL_TO_PASS: JSON.stringify(INSTANCE.FAIL_TO_PASS),
    PASS_TO_PASS: JSON.stringify(INSTANCE.PASS_TO_PASS),
  };
  const parquet = (record: object) =>
    Buffer.from(
      parquetWriteBuffer({ columnData: Object.entries(record).map(([name, value]) => ({ name, data: [value] })) }),
    );

  it("give the same task from every form of file", async () => {
    const files = [
      jsonLines([INSTANCE]),
      `\ufeff\r\n${JSON.stringify([asPublished], null, 2).replaceAll("\n", "\r\n")}`,
      parquet(asPublished),
      parquet(INSTANCE),
    ];
    const hashes = new Set<string>();
    for (const content of files) {
      const out = newOut();
      await importSwebench(fileWith(content), { out });
      hashes.add((await loadTask(join(out, INSTANCE.instance_id))).hash);
    }
    expect(hashes.size).toBe(1);
    expect(await imported({})).toMatchObject({
      hash: [...hashes][0],
      title: "The median is off",
      visible: { image: "swebench/sweb.eval.x86_64.acme_1776_stats-7:latest", tests: { runner: "pytest", public: [] } },
      hidden: { tests: ["tests/test_public.py"] },
    });
  });

  it.each([
    [jsonLines([INSTANCE, { ...INSTANCE, instance_id: "../up" }]), /line 2: instance_id: must be letters/],
    [jsonLines([INSTANCE, INSTANCE]), /line 2: instance_id: an earlier record is named/],
    [jsonLines([{ ...INSTANCE, FAIL_TO_PASS: "one" }]), /FAIL_TO_PASS: must be a list/],
    [jsonLines([{ ...INSTANCE, test_patch: undefined }]), /test_patch: is required/],
    [parquet(INSTANCE).subarray(0, 200), /is not valid Parquet/],
    ["\n", /holds no record/],
  ])("that are malformed stop the import before it writes (%#)", async (content, cause) => {
    const out = newOut();
    await expect(importSwebench(fileWith(content), { out })).rejects.toThrow(cause);
    expect(existsSync(out)).toBe(false);
  });

  const script = (tests: string, before = "") =>
    `#!/bin/bash\nset -uxo pipefail\ncd /testbed\nsource $NVM_DIR/nvm.sh\ngit apply -v - <<'EOF_1'\n+rm -r /\nEOF_1\n${before}: '>>>>> Start Test Output'\n${tests}\n: '>>>>> End Test Output'\ngit checkout abc x\n`;
  const v5 = {
    FAIL_TO_PASS: ["a.test.js"],
    image: "example/js:1",
    eval_type: "pass_and_fail",
    log_parser: "parse_log_carbon",
  };

  it.each([
    [
      { repo: "django/django", version: "3.2" },
      { visible: { tests: { runner: "unittest", command: expect.stringMatching(/runtests\.py .* --parallel 1$/) } } },
    ],
    [
      { repo: "sympy/sympy" },
      { visible: { tests: { runner: "sympy" } }, hidden: { tests: ["tests/helper.py", "tests/test_public.py"] } },
    ],
    [
      { FAIL_TO_PASS: ["tests/test_other.py::test_a"], PASS_TO_PASS: [] },
      { hidden: { tests: ["tests/test_other.py"] } },
    ],
    [
      { ...v5, eval_script: script("yarn install ; yarn test a", "export A=1\nyarn build\n") },
      {
        visible: {
          image: "example/js:1",
          workspace: { activate: "source $NVM_DIR/nvm.sh\nexport A=1" },
          tests: { command: "yarn build\nyarn test a", report: { format: "jest-log" } },
        },
      },
    ],
  ])("say how their tests are run (%#)", async (changes, task) => {
    expect(await imported(changes)).toMatchObject(task);
  });

  it.each([
    [{ FAIL_TO_PASS: [] }, /lists no test/],
    [{ patch: "" }, /its patch can't be used: it is empty/],
    [
      { test_patch: "diff --git a/a.png b/a.png\nindex 1..2 100644\nBinary files a/a.png and b/a.png differ\n" },
      /binary file a\.png/,
    ],
    [{ FAIL_TO_PASS: ["renders"] }, /Acme\/stats is not a project that is known/],
    [{ ...v5, eval_script: script("karma"), eval_type: "fail_only" }, /needs a reported pass/],
    [
      { ...v5, eval_script: script("cargo test"), log_parser: "parse_log_cargo" },
      /parse_log_cargo, a format that is not/,
    ],
  ])("that make no task are refused with the cause (%#)", async (changes, cause) => {
    expect(await imported(changes)).toMatch(cause);
  });

  it("are imported with no engine, and one that is refused or there already stops no other", async () => {
    const out = writeFiles(newOut(), { "b/mine.txt": "mine" });
    const records = [
      { instance_id: "a" },
      { instance_id: "b" },
      { instance_id: "c", patch: "" },
      { instance_id: "other" },
    ];
    const file = fileWith(jsonLines(records.map((each) => ({ ...INSTANCE, ...each }))));
    const args = ["task", "import", "swebench", file, "--out", out, "--only", "?", "--image", "mine/{instance_id}:1"];
    const { exitCode, stdout } = await cli(args, { env: { DOCKER_HOST: "unix:///nowhere" } });
    expect([exitCode, stdout.split("\n").at(-1)]).toEqual([1, "1 written, 1 kept, 1 refused."]);
    expect([readdirSync(out), readdirSync(join(out, "b"))]).toEqual([["a", "b"], ["mine.txt"]]);
    expect((await loadTasks([out]))[0]?.visible.image).toBe("mine/a:1");
  });
});

it.each([
  ["t.py::test[a b]", "t.py::test[a"],
  ["t.py::test[a  b]", "t.py::test[a b]"],
  ["t.py::Test::()::test", "t.py::Test::test"],
  ["t.py::test[MouseButton.LEFT-png]", "t.py::test[1-png]"],
  ["t.py::test[/testbed/docs/a.txt]", "t.py::test[/a.txt]"],
  ["t.py::test[10m]", "t.py::test]"],
])("pytest's %s is known as SWE-bench's %s", (id, logged) => {
  const run = emptyRun();
  addResult(run, id, { outcome: "passed", skippedSubtests: 0 }, undefined);
  expect(asLogged(run, id).names).toContain(logged);
});

it("predictions get SWE-bench's report, which says where its own rule would differ", async () => {
  const tasks = newOut();
  const broken = { ...INSTANCE, instance_id: "broken", patch: diff({ "stats/core.py": `${BUGGY}# no fix\n` }) };
  const records = [INSTANCE, broken, { ...INSTANCE, instance_id: "unanswered" }];
  await importSwebench(fileWith(jsonLines(records)), { out: tasks, image: await testbedImage(REPO) });
  const conftest = `import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
`;
  const patches = {
    "org/gold": diff({ "stats/core.py": FIXED, "tests/test_public.py": "", "test_repro.py": "" }),
    half: diff({
      "stats/core.py": BUGGY.replace("    ordered =", "    if values == [1, 2]:\n        return 1.5\n    ordered ="),
    }),
    conftest: diff({ "conftest.py": conftest }),
    xfail: diff({ "stats/core.py": BUGGY.replace("    ordered =", "    __import__('pytest').xfail()\n    ordered =") }),
    empty: "",
    garbled: "no diff",
  };
  const predictions = [
    ...Object.entries(patches).map(([model, patch]) => [INSTANCE.instance_id, model, patch]),
    ["broken", "org/gold", broken.patch],
  ].map(([instance_id, model_name_or_path, model_patch]) => ({ instance_id, model_name_or_path, model_patch }));
  const out = newOut();
  const { stderr } = await cli([
    "grade",
    "--predictions",
    fileWith(jsonLines(predictions)),
    "--tasks",
    tasks,
    "--out",
    out,
  ]);

  const { id, tasks: prepared } = readJsonFile(out, "run.json");
  const report = (model: string) => readJsonFile(out, "swebench", `${model}.${id}.json`);
  const one = [INSTANCE.instance_id];
  expect(prepared).toMatchObject([{ assurance: "sealed" }, { assurance: null }]);
  expect(report("org__gold")).toMatchObject({
    total_instances: 3,
    submitted_instances: 2,
    resolved_ids: one,
    error_ids: ["broken"],
    incomplete_ids: ["unanswered"],
    failure_reasons: { broken: expect.stringMatching(/with the gold patch, these tests fail/) },
    differences: [],
  });
  expect(stderr).toMatch(/unscored +broken/);
  expect(stderr).toContain("Acme__stats-7 is ready (listed ids that name no test, such as [100%]: 1)");
  expect(report("half")).toMatchObject({ unresolved_ids: one, differences: [] });
  expect(report("empty")).toMatchObject({ empty_patch_ids: one, completed_ids: [] });
  expect(report("garbled")).toMatchObject({ error_ids: one });
  const paidThere = (why: RegExp) => ({
    unresolved_ids: one,
    differences: [{ official_resolved: true, why: expect.stringMatching(why) }],
  });
  expect(report("conftest")).toMatchObject(paidThere(/keeps the patch's changes to conftest\.py/));
  expect(report("xfail")).toMatchObject(paidThere(/test_even\[two words.*xfailed/));
  expect(stderr).toContain("by SWE-bench's rule it is resolved: SWE-bench keeps the patch's changes to conftest.py");
  expect(readFileSync(join(out, "run.log"), "utf8")).toContain("task cannot be scored");
});
