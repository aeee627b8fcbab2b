import { groupBy } from "../../collections.js";
import { memoize } from "../../language/syntax/node.js";
import type { Changes, Tree } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import type { Reach, Site } from "../project/reach.js";
import { editOf } from "./edit.js";
import { doubtAbout, stringsIn } from "./evidence.js";
import { type Layout, readManual } from "./manual.js";
import { materialFor } from "./material.js";
import { objectionTo } from "./objections.js";
import { readTests } from "./test-code.js";
import { caseWords, type Usage, usageOf } from "./usage.js";
import { lastName } from "./words.js";

export interface Bug {
  sites: readonly Site[];
  /** From the healthy tree to the buggy one. */
  changes: Changes;
  /** Every test that the bug makes fail, with its error, or "" if that isn't known. */
  failures: ReadonlyMap<string, string>;
}

export type Support = { supported: true } | { supported: false; reason: string };

/** Judges by words, names and counts alone whether a project's docs settle what its tests check. */
export interface Docs {
  /** Whether a test that keeps to documented names runs this function. */
  isDocumented(site: Site): boolean;
  /** Whether the docs seem to say that what this test catches of a bug is wrong. */
  support(test: string, bug: Bug): Support;
  /**
   * How likely a test is to check more than the docs say: 1 for each word that names its case, and for each 15 lines.
   * It is infinite for a test with so many of either that it should not be hidden.
   */
  particularity(test: string): number;
}

const MOST_CASE_WORDS = 3;
const MOST_LINES = 19;
const UNSPECIFIED = /^(__repr__|__del__|__sizeof__|__dir__)$/;

/** `tree` is the healthy tree with all of its tests, and `reach` is its trace. */
export async function readDocs(tree: Tree, project: Layout, reach: Reach): Promise<Docs> {
  const manual = await readManual(tree, project);
  const codes = await readTests(tree, project, reach.keys(), reach);
  const tests = new Map<string, { usage: Usage; objection: string | undefined; cases: string[] }>();
  const documented = new Set<string>();
  for (const [code, cases] of groupBy(codes.keys(), (id) => codes.get(id))) {
    if (!code) continue;
    const functions = cases.flatMap((id) => reach.get(id)?.functions ?? []);
    const usage = usageOf(manual, code, functions);
    const objection = objectionTo(manual, usage, functions);
    for (const id of cases) tests.set(id, { usage, objection, cases });
    if (!objection) for (const { file, symbol } of functions) documented.add(`${file}:${symbol}`);
  }

  const passagesFor = memoize((usage: Usage) => materialFor(manual, [usage], []).passages);
  const measure = memoize(({ changes, failures }: Bug) => {
    const edit = editOf(tree, changes);
    const running = [...reach.values()].filter((test) =>
      [...edit.lines].some(([file, lines]) => lines.some((line) => test.lines.get(file)?.has(line))),
    );
    const failingFunctions = new Set([...failures.keys()].map((id) => codes.get(id)?.own)).size;
    return { edit, failingFunctions, ofLines: failures.size / Math.max(failures.size, running.length) };
  });
  const wordingByLine = new Map<string, string[][]>();
  const wordingIn = (file: string): string[][] => {
    const known = wordingByLine.get(file) ?? textOf(tree, file).split("\n").map(wordingOf);
    wordingByLine.set(file, known);
    return known;
  };

  function reasonAgainst(id: string, bug: Bug): string | undefined {
    const test = tests.get(id);
    if (!test) return "its code was not found";
    if (test.objection) return test.objection;
    if (bug.sites.some(({ symbol }) => UNSPECIFIED.test(lastName(symbol)))) return "docs seldom settle such a method";
    const { edit, failingFunctions, ofLines } = measure(bug);
    const ofParameters = test.cases.filter((each) => bug.failures.has(each)).length / test.cases.length;
    return doubtAbout(manual, {
      id,
      usage: test.usage,
      passages: passagesFor(test.usage),
      edit,
      failure: bug.failures.get(id) ?? "",
      wording: [...(reach.get(id)?.lines ?? [])].flatMap(([file, lines]) =>
        [...lines].flatMap((line) => wordingIn(file)[line - 1] ?? []),
      ),
      failingFunctions,
      shares: { ofLines, ofParameters },
    });
  }

  return {
    isDocumented: ({ file, symbol }) => documented.has(`${file}:${symbol}`) && !UNSPECIFIED.test(lastName(symbol)),
    particularity(id) {
      const usage = tests.get(id)?.usage;
      if (!usage) return Infinity;
      const [words, lines] = [caseWords(usage).length, usage.test.own.split("\n").length];
      return words > MOST_CASE_WORDS || lines > MOST_LINES ? Infinity : words + lines / 15;
    },
    support(test, bug) {
      const reason = reasonAgainst(test, bug);
      return reason ? { supported: false, reason } : { supported: true };
    },
  };
}

/** The fixed words in a line's strings, without their placeholders. */
function wordingOf(line: string): string[] {
  const parts = stringsIn(line).flatMap((text) => text.split(/%[\d.]*\w|\{[^}]*\}/));
  return parts.map((part) => part.trim()).filter((part) => /[A-Za-z]{3}/.test(part));
}
