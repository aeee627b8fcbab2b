import { existsSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { trimCache, useCacheFile } from "../../src/cache.js";
import { renderObservation } from "../../src/episode/observation.js";
import { Evaluator } from "../../src/grading/evaluator.js";
import { loadTask } from "../../src/task/load.js";
import { isFolder } from "../../src/tree/folders.js";
import { gitignoreOf } from "../../src/tree/gitignore.js";
import { hashTree, sha256 } from "../../src/tree/hash.js";
import { overviewOf } from "../../src/tree/overview.js";
import { changesBetween, textFile } from "../../src/tree/tree.js";
import { ChangedTree } from "../../src/tree/views.js";
import { usePool } from "../support/engine.js";
import { testEpisode } from "../support/episode.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { FIXED, TOY_REPO, treeOf, writeTask } from "../support/tasks.js";

const engine = usePool();
const modules = Array.from({ length: 6000 }, (_, at) => [
  `vendor/part_${at % 60}/module_number_${at}.py`,
  `# ${at}\n`.repeat(20),
]);
const REPO = { ...TOY_REPO, ...Object.fromEntries(modules) };

describe("a task with a large tree", () => {
  it("has a repo that works as a map, and says so if its folder changes while it is in use", async () => {
    const dir = writeTask({ repo: REPO });
    const { repo } = (await loadTask(dir)).visible;
    expect(repo).toBeInstanceOf(Map);
    expect([repo.size, repo.has("stats/core.py"), repo.get("absent")]).toEqual([6004, true, undefined]);
    expect({ ...repo.get("stats/show.py") }).toMatchObject(textFile(TOY_REPO["stats/show.py"] as string));
    expect(hashTree(new Map(repo))).toBe(hashTree(treeOf(REPO)));

    const file = repo.get("stats/core.py") as unknown as { read(): Buffer };
    writeFileSync(join(dir, "repo/stats/core.py"), FIXED);
    expect(() => file.read()).toThrow(/core\.py: was changed or removed while it was in use/);
    rmSync(dir, { recursive: true });
  });

  it("starts with a short list of files, sees each kind of change, and is graded sealed", async () => {
    const task = await loadTask(writeTask({ repo: REPO }));
    const box = await testEpisode(engine.pool, task);
    expect(box.first).toMatchObject({
      file_count: 6004,
      files: expect.arrayContaining(["stats/core.py", "vendor/part_59/"]),
    });
    expect(renderObservation(box.first).length).toBeLessThan(13_000);
    expect(renderObservation(box.first)).toContain("there are 6004 files");

    const changed = async (command: string) => (await box.run(command)).diff.match(/(?<=^diff --git a\/)\S+/gm) ?? [];
    const [first, second] = ["vendor/part_7/module_number_7.py", "vendor/part_8/module_number_8.py"];
    expect(await changed(`touch vendor/part_1/*; chmod g+w vendor/part_2/*; git status --short`)).toEqual([]);
    expect(await changed(`printf X | dd of=${first} conv=notrunc; touch -r ${second} ${first}`)).toEqual([first]);
    expect(await changed(`ln ${second} twin; echo more >>twin; rm twin`)).toEqual([second]);
    expect(await changed("mv vendor/part_3 swap; mv vendor/part_4 vendor/part_3; mv swap vendor/part_4")).not.toEqual(
      [],
    );
    await box.run(`touch ${first}; git checkout -q .; git clean -qf`);
    await box.env.step({ type: "write_file", path: "stats/core.py", content: FIXED });
    const patch = await box.env.finish();
    expect(patch).toEqual(task.hidden.goldPatch);
    expect(await new Evaluator({ pool: engine.pool }).grade(task, patch)).toMatchObject({
      verdict: "repaired",
      assurance: "sealed",
    });
  });
});

const name = fc.constantFrom("a", "b", "c.log", "build");
const paths = fc.uniqueArray(
  fc
    .array(name, { maxLength: 3 })
    .map((folders) => folders.map((each) => `${each}/`).join(""))
    .chain((folder) => name.map((file) => `${folder}_${file}`)),
);

it("a tree with changes laid over it is the same as a changed copy", () => {
  fc.assert(
    fc.property(paths, paths, paths, (held, written, deleted) => {
      const base = treeOf(Object.fromEntries(held.map((path) => [path, "old"])));
      const changes = new Map([
        ...written.map((path) => [path, textFile("new")] as const),
        ...deleted.map((path) => [path, null] as const),
      ]);
      const copy = new Map(base);
      for (const [path, file] of changes) file ? copy.set(path, file) : copy.delete(path);
      const view = new ChangedTree(base, changes);
      expect([view.size, [...view], changesBetween(base, view)]).toEqual([
        copy.size,
        [...copy],
        changesBetween(base, copy),
      ]);
      for (const folder of ["a", "a/b", "build"])
        expect(isFolder(view, folder)).toBe([...copy.keys()].some((path) => path.startsWith(`${folder}/`)));
    }),
    { seed: 1 },
  );
});

it("an overview keeps to its length, and stands for every file once its root fits", () => {
  fc.assert(
    fc.property(paths, fc.integer({ min: 60, max: 200 }), (all, most) => {
      const shown = overviewOf(all, most);
      expect(shown.join("\n").length).toBeLessThanOrEqual(most);
      for (const path of all)
        expect(shown.filter((each) => each === path || (each.endsWith("/") && path.startsWith(each)))).toHaveLength(1);
    }),
    { seed: 1 },
  );
  expect(overviewOf(Array.from({ length: 9000 }, (_, at) => `file${at}`)).join("\n").length).toBeLessThanOrEqual(
    12_000,
  );
});

it("ignore rules cover what git says they do", async () => {
  const rule = fc.constantFrom("build/", "/a", "*.log", "!_c.log", "b/**", "!b/", "a/*/_a", "_b", "!*", "*", "!/build");
  const rules = fc.array(rule, { maxLength: 4 }).map((lines) => lines.join("\n"));
  const dir = scratch();
  await execa("git", ["init", "--quiet", dir]);
  await fc.assert(
    fc.asyncProperty(paths, rules, rules, async (all, outer, inner) => {
      const files = { ".gitignore": outer, "a/.gitignore": inner };
      const input = all.map((path) => `${path}\n`).join("");
      const options = { cwd: writeFiles(dir, files), input, reject: false, lines: true } as const;
      const { stdout } = await execa("git", ["-c", "core.excludesFile=/dev/null", "check-ignore", "--stdin"], options);
      expect(all.filter(gitignoreOf(treeOf(files)))).toEqual(stdout);
    }),
    { seed: 1, numRuns: 150 },
  );
});

it("the cache on disk drops what has gone unused longest, and nothing that is in use or not its own", async () => {
  const files = await Promise.all(["in use", "newer", "older"].map((key) => useCacheFile(sha256(key), "tree")));
  files.push(join(files[0] as string, "../notes.json"));
  for (const [days, path] of files.entries()) {
    writeFileSync(path, Buffer.alloc(2 ** 20));
    utimesSync(path, new Date(), new Date(Date.now() - days * 2 * 86_400_000));
  }
  await trimCache(2.5 * 2 ** 20);
  expect(files.map(existsSync)).toEqual([true, true, false, true]);
  await trimCache(0);
  expect(files.map(existsSync)).toEqual([true, false, false, true]);
});
