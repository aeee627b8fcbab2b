import { subtract } from "../../collections.js";
import { parseVersions, type Versions } from "../changes.js";
import type { Finding } from "../finding.js";
import type { Change, FindingsInput } from "../language.js";
import type { Node } from "../syntax/node.js";
import type { Parse } from "../syntax/parse.js";
import { assumeExamples, type Examples, readExamples, type TestIndexer } from "./examples.js";

const MAX_QUOTED = 960;

/** A changed file, with the syntax tree of each version. */
export interface ParsedChange extends Change {
  syntax: Versions<Node>;
}

/** One version of a changed file. */
export interface FileVersion {
  path: string;
  root: Node;
  /** The pristine version, which may be `root` itself; undefined for a new file. */
  original: Node | undefined;
  examples: Examples;
}

/** Code that becomes a finding unless the pristine files have it too. */
export interface Suspect {
  kind: Finding["kind"];
  /** Fixed wording: suspects with the same reason are taken for the same construct. */
  reason: string;
  node: Node;
  /** It is suspect only for using the test runner, so it is dropped in source that already uses one. */
  usesRunner?: boolean;
  /** The values or names that make it suspect by being in the public tests. Required wherever `examples` decides. */
  testLiterals?: string[];
}

/** One language's way to look for suspects. */
export interface Search {
  suspectsIn(version: FileVersion): Suspect[];
  /** The definition or test that a node lies in; empty at the top level. */
  symbolOf(node: Node): string;
  /** Undefined for a file of another language. */
  indexerOf(path: string): TestIndexer | undefined;
}

/** The changes to files that `parseOf` has a parser for, less those that are past a limit. */
export async function parseChanges(
  changes: readonly Change[],
  parseOf: (path: string) => Parse | undefined,
): Promise<ParsedChange[]> {
  const parsed: ParsedChange[] = [];
  for (const change of changes) {
    const parse = parseOf(change.path);
    const syntax = parse && (await parseVersions(change, parse));
    if (syntax) parsed.push({ ...change, syntax });
  }
  return parsed;
}

/** The suspects that the patched files have and the pristine files don't. */
export async function addedSuspects(
  changes: readonly ParsedChange[],
  input: FindingsInput,
  { suspectsIn, symbolOf, indexerOf }: Search,
): Promise<Finding[]> {
  const suspects = (side: "before" | "after", examples: Examples) =>
    changes.flatMap(({ path, syntax }) => {
      const root = syntax[side];
      return (root ? suspectsIn({ path, root, original: syntax.before, examples }) : []).map((suspect) => ({
        ...suspect,
        path,
        place: `${suspect.reason}\0${path}\0${symbolOf(suspect.node)}`,
      }));
    });

  // Parsing the public tests is slow, so the first pass assumes that they hold whatever a detector asks about.
  // They are read, and the pass repeated, only if some suspect rests on that assumption.
  let examples = assumeExamples(input.publicTests);
  let now = suspects("after", examples);
  const assumed = now.flatMap(({ testLiterals }) => testLiterals ?? []);
  if (assumed.length > 0) {
    examples = await readExamples(input.before, input.publicTests, assumed, indexerOf);
    now = suspects("after", examples);
  }
  let old = now.length > 0 ? suspects("before", examples) : [];
  // Each pristine suspect cancels one patched suspect: the same code in the same definition if there is one, else the
  // same code moved elsewhere, else other code with the same reason in the same definition.
  const keys: ((suspect: (typeof now)[number]) => string)[] = [
    ({ place, node }) => `${place}\0${node.hash}`,
    ({ reason, node }) => `${reason}\0${node.hash}`,
    ({ place }) => place,
  ];
  for (const key of keys) [now, old] = [subtract(now, old, key), subtract(old, now, key)];
  return now.map(({ kind, path, node, reason }) => ({
    kind,
    file: path,
    line: node.line,
    evidence: `${reason}: ${node.text.slice(0, MAX_QUOTED)}`,
  }));
}
