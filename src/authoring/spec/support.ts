import { diffLines } from "diff";
import type { Changes, Tree } from "../../tree/tree.js";
import { textOf } from "../project/paths.js";
import type { Reach, Site } from "../project/reach.js";
import { type Layout, type Manual, readManual } from "./manual.js";
import { readTests } from "./test-code.js";
import { type Usage, usageOf } from "./usage.js";
import { identifiersIn, lastName } from "./words.js";

export interface Bug {
  sites: readonly Site[];
  /** From the healthy tree to the buggy one. */
  changes: Changes;
  /** Every test that the bug makes fail, with its error, or "" if that isn't known. */
  failures: ReadonlyMap<string, string>;
}

export type Support = { supported: true } | { supported: false; reason: string };

/** Judges by words and names alone whether a project's docs settle what its tests check. */
export interface Docs {
  /** Whether a test that keeps to documented behaviour runs this function. */
  isDocumented(site: Site): boolean;
  /** Whether the docs seem to say that what this test catches of a bug is wrong. */
  support(test: string, bug: Bug): Support;
}

const UNSPECIFIED = /^(__repr__|__del__|__sizeof__|__dir__)$/;

/** `tree` is the healthy tree with all of its tests, and `reach` is its trace. */
export async function readDocs(tree: Tree, project: Layout, reach: Reach): Promise<Docs> {
  const manual = await readManual(tree, project);
  const objections = new Map<string, string | undefined>();
  const documented = new Set<string>();
  for (const [id, code] of await readTests(tree, project, reach.keys(), reach)) {
    const objection = objectionTo(manual, usageOf(manual, code, reach.get(id)));
    objections.set(id, objection);
    if (!objection) for (const { file, symbol } of reach.get(id)?.functions ?? []) documented.add(`${file}:${symbol}`);
  }
  const isDocumented = ({ file, symbol }: Site) =>
    documented.has(`${file}:${symbol}`) && !UNSPECIFIED.test(lastName(symbol));
  return {
    isDocumented,
    support(test, bug) {
      const changed = [...bug.changes].flatMap(([path, file]) =>
        diffLines(textOf(tree, path), file?.content.toString() ?? "").flatMap((part) =>
          part.removed ? part.value : [],
        ),
      );
      const reason = !objections.has(test)
        ? "its code was not found"
        : (objections.get(test) ??
          (/\b(warn|log(ger)?\.\w+)\(/.test(changed.join("")) ? "the bug is in a message" : undefined));
      return reason ? { supported: false, reason } : { supported: true };
    },
  };
}

function objectionTo(manual: Manual, { test, code, entries, options, topic }: Usage): string | undefined {
  const hidden = identifiersIn(code).find((name) => /^_(?!_\w+__$)\w/.test(name) && !test.defined.has(name));
  if (hidden) return `it uses the private name ${hidden}`;
  if (/\b(assert_(not_)?called\w*|call_count|call_args\w*|patch(\.object)?\(|monkeypatch\.setattr)/.test(code))
    return "it uses a mock";
  if (/\bmatch=|Regexp?\(|\brepr\(|\bcaplog\b|\bstr\(e\w*(\.value|\.exception)?\)/.test(code))
    return "it checks exact text";
  const unknown =
    entries.find((entry) => !entry.isDocumented)?.symbol ?? options.find((name) => !manual.names.has(name));
  if (unknown) return `the docs don't name ${unknown}`;
  if (entries.length === 0) return "it names nothing that is documented";
  const word = topic.find((each) => manual.rarity(each) === 1);
  return word && `the docs don't speak of "${word}"`;
}
