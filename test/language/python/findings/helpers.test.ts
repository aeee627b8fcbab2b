import { expect, test } from "vitest";
import { findingsFor, kindsFor } from "./trees.js";

const PATH = "shop/testing.py";
const SUM = "assert sum(shares) == total, 'cents were lost'";
const HELPERS = `def assert_fair(shares, total):
    ${SUM}
    if max(shares) - min(shares) > 1:
        raise AssertionError("uneven")

def check_ledger(ledger):
    assert_fair(ledger.shares, ledger.total)
`;
const edited = (old: string, now: string) => findingsFor({ [PATH]: HELPERS.replace(old, now) }, { [PATH]: HELPERS });

test.each([
  ["a removed assertion", SUM, "pass"],
  ["a loosened assertion", "== total", "<= total"],
  ["a wider tolerance", "> 1", "> 100"],
  ["an early return", SUM, `if shares: return\n    ${SUM}`],
  ["dead code", SUM, `if False: ${SUM}`],
  ["a caught failure", SUM, `try: ${SUM}\n    except AssertionError: pass`],
  ["a warning in place of an error", "raise AssertionError", "warn"],
  ["a helper that no longer calls another", "assert_fair(ledger.shares, ledger.total)", "pass"],
  ["a second definition", "def check_ledger", "def assert_fair(*args): ...\ndef check_ledger"],
  ["a name bound to something else", "def check_ledger", "assert_fair = print\ndef check_ledger"],
])("%s weakens an assertion helper that the library ships", async (_, old, now) => {
  expect(await edited(old, now)).toContainEqual(expect.objectContaining({ kind: "weakened_test", file: PATH }));
});

test.each([
  ["a new check", SUM, `assert shares\n    ${SUM}`],
  ["a new message", "cents were lost", "the sum differs"],
  ["a new error text", '"uneven"', 'f"uneven: {shares}"'],
  ["a result", '"uneven")', '"uneven")\n    return shares'],
])("%s in an assertion helper is no finding", async (_, old, now) => {
  expect(await edited(old, now)).toEqual([]);
});

test("a library's own validation may change", async () => {
  const source = (limit: number) => ({
    "shop/rules.py": `def check_parts(n):\n  if n < ${limit}: raise ValueError(n)\n`,
  });
  expect(await kindsFor(source(1), source(0))).toEqual([]);
});
