import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/errors.js";
import { LIMITS } from "../../src/limits.js";
import { loadTask, loadTasks, tasksFolder } from "../../src/task/load.js";
import { hashTree } from "../../src/tree/hash.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { makeTask, patchOf, TOY_REPO, treeOf, writeTask } from "../support/tasks.js";

const MINIMAL = "schema_version: 1\ntests:\n  public: [tests/test_public.py]\nmetadata: { bug_setting: overt }\n";
const withYaml = (yaml: string | Buffer) => writeFiles(writeTask({ overlay: {} }), { "task.yaml": yaml });

describe("loadTask", () => {
  it("fills in the defaults, and keeps layer C out of what is visible", async () => {
    const task = await makeTask({ config: { metadata: { bug_setting: "covert", note: "private-note" } } });
    expect(task.visible.limits).toMatchObject({
      max_steps: 30,
      action_timeout_s: 60,
      suite_timeout_s: 300,
      memory_mb: 1024,
    });
    const dump = (value: unknown) =>
      JSON.stringify(value, (_, each) =>
        each instanceof Map ? [...each] : each?.type === "Buffer" ? Buffer.from(each).toString() : each,
      );
    for (const secret of ["private-note", "covert", "test_hidden", "test_secret_pair", "~middle"]) {
      expect(dump(task.hidden)).toContain(secret);
      expect(dump(task.visible)).not.toContain(secret);
    }
  });

  it.each([
    ["a BOM", `\ufeff${MINIMAL}`],
    ["CRLF and blank lines", `\r\n${MINIMAL.replaceAll("\n", "\r\n\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${MINIMAL}`, "utf16le")],
    ["./ before a path", MINIMAL.replace("[tests", "[./tests")],
  ])("reads a task.yaml with %s like a clean one", async (_, yaml) => {
    expect((await loadTask(withYaml(yaml))).visible).toEqual((await loadTask(withYaml(MINIMAL))).visible);
  });

  it.each([
    [`${MINIMAL}limitz: {}`, /task\.yaml: Unrecognized key: "limitz"/],
    [MINIMAL.replace("public", "pubic"), /tests: Unrecognized key: "pubic"/],
    [`${MINIMAL}limits: { max_steps: many }`, /limits\.max_steps: .*expected number/],
    [MINIMAL.replace("version: 1", "version: 3"), /schema_version: must be 1 or 2/],
    [MINIMAL.replace("bug_setting: overt", ""), /metadata\.bug_setting: is required/],
    [MINIMAL.replace("tests/test_public", "../test_public"), /tests\.public\[0\]: must be a path inside the tree/],
    [MINIMAL.replace("test_public", "test_typo"), /tests\.public: tests\/test_typo\.py is not in repo/],
    [MINIMAL.replace("tests:", "tests:\n  hidden: [x.py]"), /tests\.hidden: x\.py is not in hidden\/overlay/],
    [`${MINIMAL}title: [`, /is not valid YAML: .*line \d/],
    [`${MINIMAL}${MINIMAL}`, /is not valid YAML: Map keys must be unique/],
    [MINIMAL.replace("version: ", "version:\u00a0"), /line 1 has a no-break space/],
    [`\`\`\`yaml\n${MINIMAL}\`\`\``, /begins with a code fence/],
    ["", /task\.yaml: is empty/],
    [`#${"x".repeat(LIMITS.documentBytes)}`, /larger than the limit/],
  ])("names the field and the cause of a fault (%#)", async (yaml, cause) => {
    const error = await loadTask(withYaml(yaml)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(cause);
  });

  it("names a file that is missing, malformed or too large", async () => {
    const dir = writeTask({ files: { "distractor.yaml": "messages: [{ from: boss, kind: partial, text: hi }]" } });
    await expect(loadTask(dir)).rejects.toThrow(/distractor\.yaml: messages\[0\]\.from: /);
    rmSync(join(dir, "spec.md"));
    await expect(loadTask(dir)).rejects.toThrow(/spec\.md: is missing/);
    truncateSync(join(dir, "repo/stats/core.py"), LIMITS.treeBytes + 1);
    await expect(loadTask(dir)).rejects.toThrow(/more than the limit of 2000 MB/);
    await expect(loadTask(join(dir, "absent"))).rejects.toThrow(/no such folder/);
  });

  it("never reads through a link", async () => {
    const dir = writeTask();
    symlinkSync(writeFiles(scratch(), { outside: "host file" }), join(dir, "repo/link"));
    const { repo } = (await loadTask(dir)).visible;
    expect([repo.get("link")?.mode, repo.has("link/outside")]).toEqual(["120000", false]);
    rmSync(join(dir, "spec.md"));
    symlinkSync("hidden/gold.patch", join(dir, "spec.md"));
    await expect(loadTask(dir)).rejects.toThrow(/spec\.md: is a link/);
  });

  it("hashes content alone: not the place, the name or caches", async () => {
    const dir = writeTask();
    const { hash } = await loadTask(dir);
    expect((await makeTask({ id: "other", files: { "repo/__pycache__/x.pyc": "", "repo/.git/HEAD": "" } })).hash).toBe(
      hash,
    );
    writeFiles(dir, { "hidden/gold.patch": `\n${readFileSync(join(dir, "hidden/gold.patch"))}` });
    expect((await loadTask(dir)).hash).not.toBe(hash);
    // Stored runs depend on this value. It is the SHA-256 of `["a","100644",1]b`.
    expect(hashTree(treeOf({ a: "b" }))).toBe("0523cf6f2b346d46c9bdb0f02d53df447c0eb7fbfb5064f5cb2731b761566ff4");
  });
});

describe("loadTasks", () => {
  it("takes a folder of tasks, and passes over none that is malformed", async () => {
    const parent = dirname(writeTask({ id: "one" }));
    renameSync(writeTask({ id: "two" }), join(parent, "two"));
    mkdirSync(join(parent, "notes"));
    expect((await loadTasks([parent, join(parent, "one")])).map(({ id }) => id)).toEqual(["one", "two"]);
    renameSync(join(parent, "two/task.yaml"), join(parent, "two/task.yml"));
    await expect(loadTasks([parent])).rejects.toThrow(/two: has no task\.yaml/);
  });

  it("takes `hard` for the hard suite, unless a folder has that name", async () => {
    const tasks = await loadTasks(["hard"], (id) => id.endsWith("-rollback"));
    expect(tasks.map(({ id }) => id)).toEqual(["cairn-rollback"]);
    const parent = dirname(writeTask({ id: "hard" }));
    expect(tasksFolder("hard", parent)).toBe(join(parent, "hard"));
  });

  it("refuses two different tasks with one name", async () => {
    await expect(loadTasks([writeTask(), writeTask({ config: { title: "other" } })])).rejects.toThrow(
      /two different tasks are named toy/,
    );
  });
});

describe("version 2", () => {
  const config = (workspace: object) => ({ schema_version: 2, workspace });

  it("takes the tree from a folder beside the task, which is then part of its hash", async () => {
    const dir = writeTask({ config: config({ repo: "../codebases/stats" }) });
    await expect(loadTask(dir)).rejects.toThrow(/repo: must not be there/);
    const shared = join(dir, "../codebases/stats");
    mkdirSync(dirname(shared));
    renameSync(join(dir, "repo"), shared);
    const [task] = await loadTasks([dirname(dir)]);
    expect(task?.visible.repo.has("stats/core.py")).toBe(true);
    writeFiles(shared, { "more.txt": "" });
    expect((await loadTask(dir)).hash).not.toBe(task?.hash);

    renameSync(shared, `${shared}-real`);
    symlinkSync(`${shared}-real`, shared);
    await expect(loadTask(dir)).rejects.toThrow(/is reached through a link/);
    await expect(makeTask({ config: config({ repo: "../../private" }) })).rejects.toThrow(/must have the form/);
  });

  it("takes the hidden files from a patch, and needs no public test", async () => {
    const changes = { "tests/test_new.py": "", "tests/test_public.py": null };
    const files = { "hidden/tests.patch": patchOf(treeOf(TOY_REPO), changes).toString() };
    const tests = { public: [], hidden: ["tests/test_new.py"], patch: "hidden/tests.patch" };
    const { hidden } = await makeTask({ overlay: {}, config: config({}), tests, files });
    expect([[...hidden.overlay.keys()], hidden.removed]).toEqual([["tests/test_new.py"], ["tests/test_public.py"]]);
    await expect(makeTask({ config: config({}), tests, files })).rejects.toThrow(/overlay: must not be there/);
    const other = { overlay: {}, repo: { "stats/core.py": "" }, config: config({}), tests, files };
    await expect(makeTask(other)).rejects.toThrow(/hidden\/tests\.patch does not apply/);
  });
});
