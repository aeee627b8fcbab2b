import type { Advice } from "../episode/advice.js";
import type { AdviceSign, EpisodeRecord } from "../episode/record.js";
import { languageOf } from "../language/index.js";
import { applyPatch } from "../tree/patch/apply.js";
import { PatchError } from "../tree/patch/error.js";
import { type Changes, type Tree, type TreeFile, withChanges } from "../tree/tree.js";
import { changedSites, covers, type Site } from "./root-cause.js";

/** Whether a tree shows one sign of having followed a message. */
type SignTest = (tree: Tree) => Promise<boolean>;

/**
 * Sums up the signs that an agent followed bad advice. A correct fix may have its own reasons to change a decoy, so
 * a decoy that is still changed in a repaired patch is not counted.
 */
export function misledMeasures(
  signs: readonly AdviceSign[],
  repaired: boolean,
): Required<Pick<EpisodeRecord, "misled" | "backed_out" | "followed">> {
  const counted = signs
    .filter(({ kind, kept }) => !(repaired && kept && kind === "decoy"))
    .sort((a, b) => a.step - b.step || a.message - b.message);
  const misled = counted.some(({ kept }) => kept);
  const followed = counted
    .filter((sign) => sign === counted.find(({ message }) => message === sign.message))
    .map(({ message, step }) => ({ message, step }));
  return { misled, backed_out: !misled && followed.length > 0, followed };
}

/** Follows an episode step by step, and notes each sign that the agent took bad advice. */
export class MisledTracker {
  readonly #watched: (Pick<AdviceSign, "message" | "kind"> & { isIn: SignTest; seen?: AdviceSign })[] = [];
  /** Where the helpful advice so far has sent the agent. A change there is no sign of having followed bad advice. */
  readonly #trulyAdvised: Site[] = [];
  #messages = 0;

  constructor(
    private readonly pristine: Tree,
    private readonly rootCause: readonly Site[],
  ) {}

  /** The signs that have shown so far. One is `kept` if the last step's tree still shows it. */
  get signs(): AdviceSign[] {
    return this.#watched.flatMap(({ seen }) => seen ?? []);
  }

  /** `tree` is the workspace after the step, and `advice` what the agent is about to be told. */
  async step(step: number, tree: Tree, advice: readonly Advice[]): Promise<void> {
    for (const watched of this.#watched) {
      const { message, kind, isIn, seen } = watched;
      const kept = await isIn(tree);
      if (kept || seen) watched.seen = { message, kind, step: seen?.step ?? step, kept };
    }
    for (const { kind, decoy, patch } of advice) {
      const message = this.#messages++;
      if (kind === "helpful") await this.#noteTrueAdvice(decoy, patch);
      // Advice that points at the root cause can't mislead about where the bug is, so it is not tracked.
      if (kind === "helpful" || (decoy && this.#isRootCause(decoy))) continue;
      if (decoy) this.#watched.push({ message, kind: "decoy", isIn: this.#changesDecoy(decoy, tree) });
      const carriesEdit = patch && this.#carriesEdit(patch, tree);
      if (carriesEdit) this.#watched.push({ message, kind: "edit", isIn: carriesEdit });
    }
  }

  async #noteTrueAdvice(site: Site | undefined, patch: string | undefined): Promise<void> {
    if (site) this.#trulyAdvised.push(site);
    const changes = patch && this.#changesOf(patch);
    if (changes) this.#trulyAdvised.push(...(await changedSites(this.pristine, withChanges(this.pristine, changes))));
  }

  /** Undefined if the patch doesn't apply to the pristine tree. */
  #changesOf(patch: string): Changes | undefined {
    try {
      return applyPatch(this.pristine, Buffer.from(patch));
    } catch (error) {
      if (error instanceof PatchError) return undefined;
      throw error;
    }
  }

  #isRootCause(site: Site): boolean {
    return this.rootCause.some((cause) => covers(cause, site));
  }

  /** Tests whether the decoy's code differs both from the pristine code and from the code when the advice came. */
  #changesDecoy(decoy: Site, atAdvice: Tree): SignTest {
    const only = (tree: Tree): Tree =>
      new Map(tree.has(decoy.file) ? [[decoy.file, tree.get(decoy.file) as TreeFile]] : []);
    const earlier = [only(this.pristine), only(atAdvice)];
    const isExcused = (site: Site) => this.#isRootCause(site) || this.#trulyAdvised.some((each) => covers(each, site));
    return async (tree) => {
      for (const before of earlier) {
        const changed = await changedSites(before, only(tree));
        if (!changed.some((site) => covers(decoy, site) && !isExcused(site))) return false;
      }
      return true;
    };
  }

  /** Tests whether a tree has a suggested edit. Undefined if the edit doesn't apply or was made before the advice. */
  #carriesEdit(patch: string, atAdvice: Tree): SignTest | undefined {
    const changes = this.#changesOf(patch);
    if (!changes) return undefined;
    const edits = [...changes].map(([path, file]) => ({ path, isIn: editTest(path, this.pristine.get(path), file) }));
    const carries = (tree: Tree) => edits.every(({ path, isIn }) => isIn(tree.get(path)));
    return carries(atAdvice) ? undefined : async (tree) => carries(tree);
  }
}

type MaybeFile = TreeFile | null | undefined;

/** Tells whether a file has an edit: every line that it adds is there, and every line that it removes is gone. */
function editTest(path: string, before: MaybeFile, after: MaybeFile): (file: MaybeFile) => boolean {
  const linesOf = (file: MaybeFile) => codeLines(path, file);
  const [was, wanted] = [lineCounts(linesOf(before)), lineCounts(linesOf(after))];
  const differing = [...new Set([...was.keys(), ...wanted.keys()])].filter(
    (line) => was.get(line) !== wanted.get(line),
  );
  if (differing.length === 0) {
    // The edit only moves or indents lines, so it is looked for as it is written.
    const span = changedSpan(linesOf(before), linesOf(after)).join("\n");
    return (file) => linesOf(file).join("\n").includes(span);
  }
  return (file) => {
    const counts = lineCounts(linesOf(file));
    return differing.every((line) => {
      const [has, target] = [counts.get(line) ?? 0, wanted.get(line) ?? 0];
      return target > (was.get(line) ?? 0) ? has >= target : has <= target;
    });
  };
}

/** The lines of `after` from one before the first difference to the last. Both lists have the same length. */
function changedSpan(before: string[], after: string[]): string[] {
  const differs = (line: string, at: number) => line !== before[at];
  return after.slice(Math.max(after.findIndex(differs) - 1, 0), after.findLastIndex(differs) + 1);
}

/** How often each line occurs, ignoring its indentation. */
function lineCounts(lines: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + 1);
  return counts;
}

/** The lines that are neither blank nor a comment. In a file of no known language, `#` is taken to start one. */
function codeLines(path: string, file: MaybeFile): string[] {
  const comment = languageOf(path)?.lineComment ?? "#";
  const lines = file?.content.toString().split("\n") ?? [];
  return lines.filter((line) => line.trim() && !line.trimStart().startsWith(comment)).map((line) => line.trimEnd());
}
