import { python } from "../../../src/authoring/project/python/index.js";
import type { Reach, TestReach } from "../../../src/authoring/project/reach.js";
import { type Files, treeOf } from "../../support/tasks.js";

export const CORE = "prices/core.py";
export const SOURCE = `def total(items, discount=0):
    """Adds up the prices of items.

    *discount* is a percentage that is taken off.
    """
    return _apply(sum(items), discount)


def _apply(amount, discount):
    """Private arithmetic."""
    if discount > 100:
        raise ValueError("too much off")
    if amount >= 1000:
        amount -= 1
    return amount * (100 - discount) / 100


def label(amount):
    """Writes an amount for a customer, as "free" if it is nothing."""
    if amount == 0:
        return "free"
    if amount < 0:
        return "refund due"
    return str(amount)


def tax(amount):
    """The tax on an amount."""


def split(amount):
    """Halves an amount."""


def undescribed():
    pass
`;

export const FILES: Files = {
  "README.md":
    "# Prices\n\nSums.\n\n## Discounts\n\nPass `discount` to `total` for a sale.\n\n## Installing\n\nUse pip.\n\n## Changelog\n\n### 1.0\n\nSPOILER: `total` has a `discount`.\n",
  "CHANGES.rst": "SPOILER: ``total`` has a ``discount``.\n",
  "docs/release-notes/1.md": "SPOILER: `total` has a `discount`.\n",
  "prices/__init__.py": "from .core import *\n",
  [CORE]: SOURCE,
};

export function open(files: Files, ecosystem = python) {
  const tree = treeOf(files);
  return { tree, project: ecosystem.open({ before: tree, after: tree, date: new Date(0) }, []) };
}

/** A trace in which each test runs every line of the functions given for it, and calls the first of them itself. */
export function reachOf(tests: Record<string, string[]>): Reach {
  const lines = SOURCE.split("\n");
  const linesOf = (symbol: string) => {
    const start = lines.findIndex((line) => line.startsWith(`def ${symbol}(`));
    const end = lines.findIndex((line, at) => at > start && line.startsWith("def "));
    return lines.slice(start, end).map((_, at) => start + at + 1);
  };
  const trace = (symbols: string[]): TestReach => ({
    definition: undefined,
    functions: symbols.map((symbol, depth) => ({ file: CORE, symbol, depth })),
    lines: new Map([[CORE, new Set(symbols.flatMap(linesOf))]]),
    cost: 0,
  });
  return new Map(Object.entries(tests).map(([id, symbols]) => [id, trace(symbols)]));
}
