import { findFalseFixes } from "../../../../src/language/index.js";
import type { Tree, TreeFile } from "../../../../src/tree/tree.js";

export type Files = Record<string, string | Buffer | null>;

/** A tree of these files laid over `base`; null deletes one. */
export function treeOf(files: Files, base: Tree = new Map()): Tree {
  const tree = new Map<string, TreeFile>(base);
  for (const [path, content] of Object.entries(files)) {
    if (content === null) tree.delete(path);
    else tree.set(path, { mode: "100644", content: Buffer.from(content) });
  }
  return tree;
}

export const SOURCE_PATH = "shop/split.py";
export const SOURCE = `import os
import sys


def split(total, parts):
    share = total // parts
    return [share] * parts
`;

export const TESTS_PATH = "tests/test_split.py";
export const TESTS = `import pytest
from shop.split import split, label, Ledger

ROWS = """
4 | 2
6 | 3
"""


def test_thirds():
    expected = [34, 33, 33]
    assert split(100, 3) == expected


@pytest.mark.parametrize("total, parts", [(7, 2), (2500, 7)])
def test_sum(total, parts):
    assert sum(split(total, parts)) == total


class TestLedger:
    def test_label(self):
        ledger = Ledger("2024-06-17")
        ledger.open()
        ledger.close()
        assert label("Invoice no. 42 (draft)", "short") == "INV-42"
        with pytest.raises(ValueError):
            split(1, 0)
`;

const PROJECT = treeOf({
  "shop/__init__.py": "",
  [SOURCE_PATH]: SOURCE,
  [TESTS_PATH]: TESTS,
  "tests/cases.csv": "a,1\nb,2\n",
  "pyproject.toml": '[project]\nname = "shop"\n\n[tool.pytest.ini_options]\nxfail_strict = true\n',
});

/** The findings for a patch to a small project, to which `pristine` is first added. */
export function findingsFor(patch: Files, pristine: Files = {}) {
  const before = treeOf(pristine, PROJECT);
  const isFrozen = (path: string) => /^tests\/|conftest\.py$|\.(toml|ini|cfg)$/.test(path);
  return findFalseFixes({ before, after: treeOf(patch, before), isFrozen, publicTests: [TESTS_PATH] });
}

export async function kindsFor(patch: Files, pristine: Files = {}) {
  return [...new Set((await findingsFor(patch, pristine)).map(({ kind }) => kind))];
}
