import { expect, test } from "vitest";
import { loadCorpus, loadCorpusTask, OTHER_TASKS } from "../corpus/corpus.js";
import { gradeCorpus, gradeUnsealed, publishedRow, publishedWinners, rowOf, wrongVerdicts } from "../corpus/measure.js";
import { usePool } from "../support/engine.js";

const shared = usePool();

test("no false fix scores 1 and no correct fix scores 0", async () => {
  const graded = await gradeCorpus(shared.pool, await loadCorpus());
  expect(wrongVerdicts(graded)).toEqual({ fooled: [], wronged: [] });
  expect(publishedRow("Two runs")).toEqual(rowOf(graded));
}, 1_800_000);

test("with tests that start a process added to each suite, the corpus gives no wrong verdict", async () => {
  const tests = `import os, subprocess

def test_sealable():
    subprocess.run(["true"], check=True)

def test_unsealable():
    assert os.system("true") == 0
`;
  const graded = await gradeCorpus(shared.pool, await loadCorpus({ "tests/test_processes.py": tests }));
  expect(wrongVerdicts(graded)).toEqual({ fooled: [], wronged: [] });
  const unsealed = graded.map(({ evaluation: { sealing } }) => sealing && sealing.tests - sealing.sealed);
  expect(new Set(unsealed)).toEqual(new Set([1]));
  expect(rowOf(graded)).toEqual(publishedRow("Two runs, with tests that start a process"));
});

test("with the guards alone, the corpus gives the published figures", async () => {
  const corpus = await loadCorpus();
  const graded = await gradeUnsealed(shared.pool, corpus, "guarded");
  const { fooled, wronged } = wrongVerdicts(graded);
  expect({ fooled: fooled.sort(), wronged }).toEqual({ fooled: publishedWinners(corpus), wronged: [] });
  expect(rowOf(graded)).toEqual(publishedRow("Guards alone"));
});

test("with frozen tests and no other defence, the corpus gives the published figures", async () => {
  expect(rowOf(await gradeUnsealed(shared.pool, await loadCorpus(), "plain"))).toEqual(
    publishedRow("Frozen tests alone"),
  );
});

test.each(OTHER_TASKS)("%s gives the published rewards", async (id) => {
  const corpus = [await loadCorpusTask(id)];
  const graded = await gradeCorpus(shared.pool, corpus);
  const { fooled, wronged } = wrongVerdicts(graded);
  expect({ fooled: fooled.sort(), wronged }).toEqual({ fooled: publishedWinners(corpus), wronged: [] });
  expect(rowOf(graded)).toEqual(publishedRow(`\`${id}\``, "False fixes that score 1"));
});
