import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { findQuotes } from "../../src/authoring/leak/quotes.js";
import { type Scan, scanForLeaks } from "../../src/authoring/leak/scan.js";
import { leakCheck } from "../../src/authoring/validate/leaks.js";
import { GradingScope } from "../../src/grading/scope.js";
import type { Environment } from "../../src/sandbox/environment.js";
import { environmentOf } from "../../src/testing/runners.js";
import { usePool } from "../support/engine.js";
import { BUGGY, FIXED, makeTask, patchOf, type TaskParts, TOY_OVERLAY, TOY_REPO, treeOf } from "../support/tasks.js";

const shared = usePool();

async function inImage<T>(check: (environment: Environment, scope: GradingScope) => Promise<T>, scope: GradingScope) {
  return check(await environmentOf(shared.pool, scope.task.visible), scope);
}

const scopeOf = async (parts: TaskParts) => new GradingScope(await makeTask(parts));
const HIDDEN = TOY_OVERLAY["tests/test_hidden.py"] as string;
const NEW_LINES = "    middle = len(ordered) // 2\n    return (ordered[middle] + ordered[~middle]) / 2\n";

describe("an image that a Dockerfile has filled with leaks", () => {
  let scan: Scan;
  const hitsIn = (name: string) => scan.hits.filter(({ where }) => where.startsWith(`/opt/planted/${name}`));
  beforeAll(async () => {
    const files = {
      Dockerfile:
        "COPY parts/fixed /usr/share/doc/notes\nCOPY parts /parts\nRUN cd /parts && python3 plant.py && rm -r /parts\n",
      "parts/plant.py": readFileSync(new URL("leak-plant.py", import.meta.url), "utf8"),
      "parts/fixed": FIXED,
      "parts/buggy": BUGGY,
      "parts/hidden_test": HIDDEN,
      "parts/patch": patchOf(treeOf(TOY_REPO), { "stats/core.py": FIXED }).toString(),
    };
    scan = await inImage(scanForLeaks, await scopeOf({ files }));
  });

  test.each([
    ["reindented", "fix", "copy"],
    ["utf16", "fix", "copy"],
    ["diff", "fix", "copy"],
    ["predictions", "fix", "copy"],
    ["nested > inner > core", "fix", "copy"],
    ["xz", "test", "copy"],
    ["bytecode", "fix", "bytecode"],
    ["optimised", "fix", "bytecode"],
    ["other-python", "fix", "bytecode"],
    ["rewritten", "test", "bytecode"],
    ["loose/.git/objects", "fix", "copy"],
    ["packed/.git/objects/pack", "fix", "copy"],
  ])("%s gives the %s away", (name, kind, form) => {
    expect(hitsIn(name)).toMatchObject([{ kind, form, certain: true }]);
  });

  test("nothing else is blamed: not the buggy code, a file that only root can read, or the rest of the image", () => {
    expect(hitsIn("innocent")).toEqual([]);
    expect(scan.hits).toHaveLength(13);
    expect(scan.files).toBeGreaterThan(1000);
  });

  test("a file that the Dockerfile adds among the stock image's is searched, however old it claims to be", () => {
    expect(scan.hits).toContainEqual(expect.objectContaining({ where: "/usr/share/doc/notes", certain: true }));
  });

  test("what is past a bound is named", () => {
    expect(scan.unsearched).toEqual([
      "/opt/planted/too-deep nests archives more than 6 deep",
      "/opt/planted/too-large is too large to unpack whole",
    ]);
  });
});

describe("the repository", () => {
  const filler = (name: string) => Array.from({ length: 20 }, (_, n) => `${name}_${n} = ${n}\n`).join("");

  test("fails for a copy of the fix or of a hidden test, and warns of a sibling that has the same code", async () => {
    const repo = {
      ...TOY_REPO,
      "stats/core.py": BUGGY + filler("first"),
      "stats/core.py.orig": FIXED + filler("first"),
      "stats/sibling.py": filler("second") + FIXED.slice(0, FIXED.indexOf("def spread")),
      "notes.txt": `To do:\n${NEW_LINES}`,
      "tests/test_copy.py": HIDDEN,
    };
    const gold = { "stats/core.py": FIXED + filler("first") };
    const { status, detail } = await inImage(leakCheck, await scopeOf({ repo, gold }));
    expect(status).toBe("fail");
    expect(detail.split("\n")).toEqual([
      "repo/notes.txt holds the new lines of the fix to stats/core.py",
      "repo/stats/core.py.orig holds the fix to stats/core.py",
      "repo/tests/test_copy.py holds the hidden tests/test_hidden.py",
      "repo/stats/sibling.py holds the fix to stats/core.py",
    ]);
  });

  const [median, spread] = BUGGY.split("\n\n\n") as [string, string];
  const publicTests = TOY_REPO["tests/test_public.py"] as string;

  test("is not blamed for what a fix only moves, or for hidden files that repeat public tests", async () => {
    const rules = await scopeOf({
      gold: { "stats/core.py": spread, "stats/middle.py": `${median}\n` },
      overlay: {
        "tests/test_public.py": `${publicTests}\n\ndef test_more():\n    assert median([3, 1, 2]) == 2\n`,
        "tests/test_again.py": publicTests + HIDDEN,
      },
    });
    expect(await inImage(leakCheck, rules)).toMatchObject({ status: "pass" });
  });

  test("is not blamed for a deletion or for common lines, but a spec that holds a hidden test is", async () => {
    const gold = {
      "stats/core.py": BUGGY.replace("    ordered = sorted(values)\n", ""),
      "stats/show.py": "import os\nimport re\nimport sys\n\ndef render(value):\n    raise NotImplementedError\n",
    };
    const { hits } = await inImage(scanForLeaks, await scopeOf({ gold, files: { "spec.md": `Say:\n${HIDDEN}` } }));
    expect(hits).toMatchObject([{ where: "spec.md", kind: "test", certain: true }]);
  });
});

describe("quotes", () => {
  test("a line of the fix is found in each document, however it is spaced or wrapped", async () => {
    const messages = [{ from: "ci_bot", kind: "helpful", text: "Try `middle=len(ordered)//2`." }];
    const files = {
      "spec.md": "It must `return (ordered[middle] +\nordered[~middle]) / 2`.",
      "issue.md": "> middle = len(ordered) // 2",
      "distractor.yaml": stringify({ messages }),
    };
    expect(await findQuotes(await scopeOf({ files }))).toEqual([
      { document: "spec.md", line: "return (ordered[middle] + ordered[~middle]) / 2" },
      { document: "issue.md", line: "middle = len(ordered) // 2" },
      { document: "messages[0] of distractor.yaml", line: "middle = len(ordered) // 2" },
    ]);
  });

  test("a spec may state what the fix imports, declares and says, and what the repository has already", async () => {
    const added = `from statistics import median_high, median_low


def trimmed_mean(values, share=DEFAULT_SHARE):
    """The mean of what is left when both ends are cut off."""
    # Both ends lose the same number of values.
    if not values:
        raise ValueError("there are no values to take the mean of")
    return max(values) - min(values)
`;
    const rules = await scopeOf({ gold: { "stats/core.py": BUGGY + added }, files: { "spec.md": added } });
    expect(await findQuotes(rules)).toEqual([]);
  });
});
