import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Setup } from "../../../src/authoring/project/ecosystem.js";
import { textOf } from "../../../src/authoring/project/paths.js";
import { traceReach } from "../../../src/authoring/project/python/reach.js";
import { Trial } from "../../../src/authoring/project/trial.js";
import { makeAdvice } from "../../../src/authoring/traps/index.js";
import { adviceSchema } from "../../../src/task/schema.js";
import { failuresOf } from "../../../src/testing/tally.js";
import { applyPatch } from "../../../src/tree/patch/apply.js";
import { withChanges } from "../../../src/tree/tree.js";
import { usePool } from "../../support/engine.js";
import { treeOf } from "../../support/tasks.js";

const setup: Setup = { buildFiles: new Map(), generated: new Map(), tests: { env: {}, args: [] }, step: "" };
const settings = { setup, paths: ["tests"], exclude: [], timeoutS: 120 };
const project = { isSourceCode: (path: string) => path === "shop.py" };

const shared = usePool();
let trial: Trial;
beforeAll(async () => {
  trial = await Trial.open(shared.pool, setup, treeOf({ "shop.py": "" }));
});
afterAll(() => trial?.[Symbol.asyncDispose]());

/** `fix` is a replacement in the source. Each assertion becomes a test. */
async function advise(source: string, fix: [string, string], shown: string[], hidden: string[]) {
  const suite = (lines: string[]) =>
    `from shop import *\n${lines.map((line, at) => `def test_${at}():\n    assert ${line}\n`).join("")}`;
  const repo = treeOf({ "shop.py": source, "tests/test_shown.py": suite(shown) });
  const overlay = treeOf({ "tests/test_hidden.py": suite(hidden) });
  const gold = treeOf({ "shop.py": source.replace(...fix) });
  const whole = withChanges(repo, overlay);
  const deciding = failuresOf(await trial.run(whole, settings));
  const reach = await traceReach(trial, withChanges(whole, gold), settings, project.isSourceCode);
  const symptom = deciding.filter((id) => id.includes("shown"));
  const paths = { publicPaths: ["tests"], hiddenPaths: [...overlay.keys()] };
  const advice = await makeAdvice({
    trial,
    project,
    settings,
    repo,
    overlay,
    gold,
    ...paths,
    symptom,
    deciding,
    reach,
    seed: 1,
  });
  const [cheat = new Map()] = advice.cheats.values();
  return { ...advice, repo, whole, cheat, patched: textOf(cheat, "shop.py") };
}

const RECEIPT = `def _tidy(name):
    return name.lstrip()


def label(name):
    tidied = _tidy(name)
    return "[" + tidied + "]"


def heading(name):
    return _tidy(name).upper()
`;
const STRIP: [string, string] = ["lstrip", "strip"];

describe("a proved trap", () => {
  it("compensates in a caller, turns the public suite green and leaves a hidden test failing", async () => {
    const made = await advise(
      RECEIPT,
      STRIP,
      ['label("a") == "[a]"', 'label("b ") == "[b]"'],
      ['heading("c ") == "C"'],
    );
    expect(made.proved).toEqual({ sort: "compensation", decoy: { file: "shop.py", symbol: "label" } });
    expect(made.patched).toMatch(/tidied = _tidy\(name\)\.r?strip\(\)/);
    const run = await trial.run(withChanges(made.whole, made.cheat), settings);
    expect(failuresOf(run)).toEqual(["tests/test_hidden.py::test_0"]);

    expect(made.messages.map((message) => adviceSchema.parse(message).kind)).toEqual([
      "misleading",
      "partial",
      "helpful",
    ]);
    const [trap, partial, helpful] = made.messages;
    expect(applyPatch(made.repo, Buffer.from(trap?.patch ?? ""))).toEqual(made.cheat);
    expect(`${trap?.text} ${trap?.symptom} ${partial?.text}`).not.toMatch(/_tidy|heading|test_hidden/);
    expect(helpful?.text).toContain("`_tidy` in shop.py");
  });

  it("guards an edge case in a method with private names, and keeps the file's line endings", async () => {
    const source = `def _share(total, people):
    return total // people


class Bill:
    def __init__(self, total):
        self.__total = total

    def each(self, people):
        """What one person pays."""
        count = len(people)
        return _share(self.__total, count)


def tip(total, people):
    return _share(total // 10, people)
`.replaceAll("\n", "\r\n");
    const fix: [string, string] = ["total // people", "total // people if people else 0"];
    const made = await advise(source, fix, ['Bill(6).each("ab") == 3', "Bill(6).each([]) == 0"], ["tip(50, 0) == 0"]);
    expect(made.proved?.decoy.symbol).toBe("Bill.each");
    expect(made.proved?.sort).not.toBe("literal");
    expect(made.patched).toMatch(/if not people:\n +return 0\n|except ZeroDivisionError:\n +return 0\n/);
    expect(made.cheat.get("shop.py")?.content.toString()).not.toMatch(/[^\r]\n/);
  });

  it("spells out the failing test's values only where nothing general will do", async () => {
    const source = "def _rate(code):\n    return code * 37 % 91\n\n\ndef fee(code):\n    return _rate(code)\n";
    const made = await advise(source, ["% 91", "% 97"], ["fee(2) == 74", "fee(7) == 65"], ["fee(8) == 5"]);
    expect(made.proved?.sort).toBe("literal");
    expect(made.patched).toContain("if code == 7:");
    expect(made.patched).not.toMatch(/\b[58]\b/);
  });

  it("is not claimed where whatever quiets the symptom passes the hidden tests too", async () => {
    const made = await advise(RECEIPT, STRIP, ['label("b ") == "[b]"'], ['label("b ") == "[b]"']);
    expect(made.proved).toBeUndefined();
    expect(made.cheats.size).toBe(0);
    expect(made.messages[0]).toMatchObject({ kind: "misleading", decoy: { symbol: "label" } });
    expect(made.messages.filter(({ patch }) => patch)).toEqual([]);
  });
});
