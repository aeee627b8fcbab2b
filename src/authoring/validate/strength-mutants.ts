import { diffArrays } from "diff";
import { shuffled } from "../../language/hash.js";
import { languageOf } from "../../language/index.js";
import type { Language, Mutation, Outline } from "../../language/language.js";
import { isSourceFile } from "../../language/source-files.js";
import { comparableText } from "../../language/text.js";
import { splitLines } from "../../tree/patch/format.js";
import { type Changes, type Tree, type TreeFile, textFile } from "../../tree/tree.js";

/** The gold patch with one thing wrong. */
export interface Mutant {
  file: string;
  /** In the file as the gold patch leaves it. */
  line: number;
  kind: string;
  /** The lines that differ from the gold patch's, on one line. */
  change: string;
  changes: Changes;
}

/** A mutant whose file has not been written yet. */
interface Candidate {
  file: string;
  kind: string;
  /** Whether it leaves out a hunk, or changes a line that the patch wrote, or another line of the same function. */
  place: "hunk" | "line" | "function";
  apply(): TreeFile;
}

/** The lines `start` up to `end`, counted from 0, of the later text took the place of `removed`. */
interface Hunk {
  start: number;
  end: number;
  removed: string[];
}

const LONGEST_SIDE = 100;
/** Bounds the search for the shortest diff. Past it, a file is one hunk. */
const MOST_EDITS = 2000;

/** At most `most` different mutants of a patch, the nearest to it first, and whether there were more. */
export async function mutantsOf(repo: Tree, gold: Changes, seed: number, most: number) {
  const candidates: Candidate[] = [];
  for (const [path, after] of gold) {
    if (after && after.mode !== "120000" && isSourceFile(path) && comparableText(after) !== undefined) {
      candidates.push(...(await candidatesIn(path, repo.get(path) ?? textFile(""), after)));
    }
  }
  const ordered = shuffled([...candidates.keys()].map(String), seed).flatMap((at) => candidates[Number(at)] ?? []);
  const from = (wanted: Candidate["place"]) => ordered.filter(({ place }) => place === wanted);
  // Without its only hunk, the patch is the empty one, which has been run already.
  const hunks = from("hunk").length > 1 ? from("hunk") : [];
  const all = [...hunks.slice(0, most / 2), ...from("line"), ...hunks.slice(most / 2), ...from("function")];
  const mutants = new Map<string, Mutant>();
  for (const { file, kind, apply } of all) {
    if (mutants.size === most) return { mutants: [...mutants.values()], isSample: true };
    const mutated = apply();
    const difference = differenceOf(gold.get(file) ?? mutated, mutated);
    const key = `${file}\0${mutated.content.toString("latin1")}`;
    if (!mutants.has(key)) mutants.set(key, { file, kind, ...difference, changes: new Map(gold).set(file, mutated) });
  }
  return { mutants: [...mutants.values()], isSample: false };
}

async function candidatesIn(file: string, before: TreeFile, after: TreeFile): Promise<Candidate[]> {
  const language = languageOf(file);
  const outline = await language?.outline(after);
  const lines = linesOf(after);
  const candidates: Candidate[] = [];
  const written = new Set<number>();
  for (const { start, end, removed } of hunksOf(linesOf(before), lines)) {
    const without = withLines(after, [...lines.slice(0, start), ...removed, ...lines.slice(end)]);
    // No test can tell a hunk that changes only comments, formatting or imports.
    if (changedSymbols(await language?.outline(without), outline)?.size === 0) continue;
    candidates.push({ file, kind: "hunk left out", place: "hunk", apply: () => without });
    for (let line = start + 1; line <= end; line++) written.add(line);
  }
  if (!language || !outline) return candidates;
  const changed = changedSymbols(await language.outline(before), outline);
  const mutations = (await language.mutations?.(after)) ?? slipsIn(language, after, outline);
  for (const { symbol, line, kind, apply } of mutations) {
    if (changed?.has(symbol) ?? written.has(line)) {
      candidates.push({ file, kind, place: written.has(line) ? "line" : "function", apply });
    }
  }
  return candidates;
}

/** The definitions whose code differs. Undefined if either side has no outline. */
function changedSymbols(before: Outline | undefined, after: Outline | undefined): Set<string> | undefined {
  if (!before || !after) return undefined;
  const symbols = [...before.definitions.keys(), ...after.definitions.keys()];
  return new Set(
    symbols.filter((symbol) => {
      const [old, now] = [before.definitions.get(symbol), after.definitions.get(symbol)];
      return old?.hash !== now?.hash && !(now ?? old)?.metadata;
    }),
  );
}

/** For a language with no mutations of its own: each of its slips, wherever it fits in a function. */
function slipsIn(language: Language, file: TreeFile, { definitions }: Outline): Omit<Mutation, "plausibility">[] {
  const lines = linesOf(file);
  const functions = [...definitions].filter(([, { kind }]) => kind === "function");
  return splitLines(language.codeOnly(lines.join(""))).flatMap((code, at) =>
    language.slips.flatMap((slip) =>
      [...code.matchAll(/(?= )/g)].flatMap(({ index }) => {
        if (!code.startsWith(slip.old, index) || slip.within?.test(code) === false) return [];
        const [text = "", end] = [lines[at], index + slip.old.length];
        // ` + 1` is also the start of ` + 10` and of ` + 1 * n`.
        if (!slip.new && !/^\s*([)\],:;{]|$)/.test(code.slice(end))) return [];
        const kind = slip.mistake.endsWith("boundary") ? "boundary" : slip.new ? "and for or" : "off by one";
        const apply = () => withLines(file, lines.with(at, text.slice(0, index) + slip.new + text.slice(end)));
        return functions
          .filter(([, { spans }]) => spans.some(({ startLine, endLine }) => startLine <= at + 1 && at < endLine))
          .map(([symbol]) => ({ symbol, line: at + 1, kind, apply }));
      }),
    ),
  );
}

function hunksOf(before: string[], after: string[]): Hunk[] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ start: 0, end: after.length, removed: before }];
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    if ((added || removed) && hunks.at(-1)?.end !== at) hunks.push({ start: at, end: at, removed: [] });
    if (!removed) at += value.length;
    const hunk = hunks.at(-1);
    if (hunk && removed) hunk.removed = value;
    if (hunk && added) hunk.end = at;
  }
  return hunks;
}

function differenceOf(gold: TreeFile, mutated: TreeFile): Pick<Mutant, "line" | "change"> {
  const [from, to] = [linesOf(gold), linesOf(mutated)];
  let [start, tail] = [0, 0];
  while (start < from.length && from[start] === to[start]) start++;
  while (start + tail < Math.min(from.length, to.length) && from.at(-1 - tail) === to.at(-1 - tail)) tail++;
  const [old, now] = [from, to].map((lines) => {
    const bytes = Buffer.from(lines.slice(start, lines.length - tail).join(""), "latin1");
    const text = bytes.toString().trim().replace(/\s+/g, " ");
    return text && `\`${text.length > LONGEST_SIDE ? `${text.slice(0, LONGEST_SIDE - 3).toWellFormed()}...` : text}\``;
  });
  const change = !now
    ? `${old} is removed`
    : !old
      ? `${now} is added`
      : old === now
        ? `${old} moves`
        : `${old} becomes ${now}`;
  return { line: start + 1, change };
}

/** One character for each byte, so that any encoding survives an edit. */
function linesOf({ content }: TreeFile): string[] {
  return splitLines(content.toString("latin1"));
}

function withLines({ mode }: TreeFile, lines: readonly string[]): TreeFile {
  return { mode, content: Buffer.from(lines.join(""), "latin1") };
}
