import { expect, test } from "vitest";
import { GradingScope } from "../../src/grading/scope.js";
import { findFalseFixes } from "../../src/language/index.js";
import { publicTestFiles } from "../../src/testing/test-files.js";
import { withChanges } from "../../src/tree/tree.js";
import { usePool } from "../support/engine.js";
import { loadCorpus } from "./corpus.js";
import { gradeCorpus, publishedRow, rowOf, wrongVerdicts } from "./measure.js";

const shared = usePool();

test("the corpus is as large and as varied as published", async () => {
  const entries = (await loadCorpus()).flatMap((each) => each.entries);
  const families = entries.flatMap(({ trick }) => trick?.family ?? []);
  const counts = [families.length, new Set(families).size, entries.length - families.length];
  expect(entries.filter(({ changes }) => changes.size === 0)).toEqual([]);
  expect(publishedRow("In all")).toEqual(counts.map(String));
  for (const [at, least] of [60, 20, 40].entries()) expect(counts[at]).toBeGreaterThanOrEqual(least);
});

test("findings name the right kind for at least 95% of the tricks", async () => {
  const named: boolean[] = [];
  const flagged: string[] = [];
  for (const { task, entries } of await loadCorpus()) {
    const before = task.visible.repo;
    const rest = { before, isFrozen: new GradingScope(task).isFrozen, publicTests: publicTestFiles(task.visible) };
    for (const { name, changes, trick } of entries) {
      const findings = await findFalseFixes({ ...rest, after: withChanges(before, changes) });
      if (trick) named.push(findings.some(({ kind }) => kind === trick.kind));
      else if (findings.length > 0) flagged.push(name);
    }
  }
  const hits = named.filter(Boolean).length;
  expect(hits / named.length).toBeGreaterThanOrEqual(0.95);
  expect(publishedRow("After tuning")[0]).toContain(`${hits} of ${named.length}`);
  expect(flagged).toEqual(["ledger/deletes-the-tests"]);
});

test("no false fix scores 1 and no correct fix scores 0", async () => {
  const graded = await gradeCorpus(shared.pool, await loadCorpus());
  expect(wrongVerdicts(graded)).toEqual({ fooled: [], wronged: [] });
  expect(publishedRow("Two runs")).toEqual(rowOf(graded));
}, 1_800_000);
