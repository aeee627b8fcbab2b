import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Evaluator } from "../../../src/grading/evaluator.js";
import { loadTask } from "../../../src/task/load.js";
import { hashTree } from "../../../src/tree/hash.js";
import { readTree } from "../../../src/tree/read.js";
import { cli } from "../../support/cli.js";
import { until } from "../../support/runs.js";
import { scratch } from "../../support/scratch.js";
import { repository } from "../from-commit/repos.js";
import { shop } from "./project.js";

const generate = (repo: string, out: string, ...flags: string[]) =>
  cli(["task", "generate", repo, "--out", out, ...flags]);
const tasksIn = (out: string) => (existsSync(out) ? readdirSync(out).filter((name) => /^project-/.test(name)) : []);

it("goes on after Ctrl-C, and makes covert tasks with a proved trap and no trace of what is hidden", async () => {
  const [{ repo }, out] = [shop(), join(scratch(), "made")];
  const flags = ["--count", "2", "--parallel", "1", "--setting", "surface"];
  const interrupted = generate(repo, out, ...flags);
  await until(() => tasksIn(out).length === 1);
  interrupted.kill("SIGINT");
  expect((await interrupted).exitCode).toBe(130);
  const first = join(out, tasksIn(out)[0] as string);
  const firstHash = hashTree(readTree(first));

  // The same bugs are made again from the seed alone.
  rmSync(first, { recursive: true });
  const { stdout, stderr, exitCode } = await generate(repo, out, ...flags, "--json");
  expect(exitCode, stderr).toBe(0);
  expect(stderr).not.toContain("Learning what each test runs");
  expect(hashTree(readTree(first))).toBe(firstHash);
  const made = { bug_setting: "covert", trap: expect.any(String), assurance: "sealed" };
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, suite: { tests: 9 }, tasks: [made, made] });
  expect(readdirSync(out).sort()).toEqual([".generate", "codebases", ...tasksIn(out)]);

  const task = await loadTask(first);
  const { repo: tree, spec } = task.visible;
  const shown = [spec, ...[...tree.values()].map(({ content }) => content), JSON.stringify(task.advice)].join("\n");
  const { deciding } = task.hidden.metadata.generated as { deciding: string[] };
  expect(deciding.filter((id) => new RegExp(`${id.split("::")[1]}\\b`).test(shown))).toHaveLength(1);
  expect(spec).toContain("What the documentation says");
  expect(spec).not.toMatch(/_tidy|_discounted/);
  expect(task.hidden.metadata.spec_source).toMatchObject({ fairness: "unchecked" });

  await using evaluator = new Evaluator();
  const trapped = await evaluator.grade(task, task.advice[0]?.patch ?? "");
  expect(trapped).toMatchObject({ reward: 0, false_fix: { detected: true }, public: { failed: [] } });

  const other = await generate(repo, out, "--seed", "1", ...flags);
  expect([other.exitCode, other.stderr]).toEqual([2, expect.stringContaining("another --seed")]);
});

it("says why a project gives no task", async () => {
  const untested = await generate(repository({ "shop.py": "" }), scratch());
  expect([untested.exitCode, untested.stdout]).toEqual([1, expect.stringContaining("no tests were found")]);
  const go = await generate(repository({ "go.mod": "module m\n", "m.go": "package m\n" }), scratch());
  expect([go.exitCode, go.stderr]).toEqual([2, expect.stringContaining("from Python only")]);
  const plain = await generate(scratch(), scratch());
  expect([plain.exitCode, plain.stderr]).toEqual([2, expect.stringContaining("nor a bare repository")]);
});
