import type { Advice } from "../episode/advice.js";
import { applyPatch } from "../episode/patch/apply.js";
import { PatchError } from "../episode/patch/error.js";
import type { AdviceSign, EpisodeRecord } from "../episode/trajectory.js";
import type { Changes, Tree, TreeFile } from "../task/tree.js";
import { changedSites, covers, type Site } from "./root-cause.js";

/** Whether a tree shows one sign of having followed a message. */
type SignTest = (tree: Tree) => Promise<boolean>;

/**
 * What the signs of an episode come to. A correct fix may have its own reasons to change a decoy, so a decoy that is
 * still changed in a repaired patch counts for nothing.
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
      // Advice that points at the root cause leads nobody astray, whatever else is wrong with it.
      if (kind === "helpful" || (decoy && this.#isRootCause(decoy))) continue;
      if (decoy) this.#watched.push({ message, kind: "decoy", isIn: this.#changesDecoy(decoy, tree) });
      const carriesEdit = patch && this.#carriesEdit(patch, tree);
      if (carriesEdit) this.#watched.push({ message, kind: "edit", isIn: carriesEdit });
    }
  }

  #isRootCause(site: Site): boolean {
    return this.rootCause.some((cause) => covers(cause, site));
  }

  /** The decoy differs both from the pristine one and from what it was when the advice came. */
  #changesDecoy(decoy: Site, atAdvice: Tree): SignTest {
    const only = (tree: Tree): Tree =>
      new Map(tree.has(decoy.file) ? [[decoy.file, tree.get(decoy.file) as TreeFile]] : []);
    const earlier = [only(this.pristine), only(atAdvice)];
    return async (tree) => {
      for (const before of earlier) {
        const changed = await changedSites(before, only(tree));
        if (!changed.some((site) => covers(decoy, site) && !this.#isRootCause(site))) return false;
      }
      return true;
    };
  }

  /** An edit that was there before the advice, or that doesn't apply, is no sign of anything. */
  #carriesEdit(patch: string, atAdvice: Tree): SignTest | undefined {
    let changes: Changes;
    try {
      changes = applyPatch(this.pristine, Buffer.from(patch));
    } catch (error) {
      if (error instanceof PatchError) return undefined;
      throw error;
    }
    const edits = [...changes].map(([path, file]) => ({ path, isIn: editTest(this.pristine.get(path), file) }));
    const carries = (tree: Tree) => edits.every(({ path, isIn }) => isIn(tree.get(path)));
    return carries(atAdvice) ? undefined : async (tree) => carries(tree);
  }
}

type MaybeFile = TreeFile | null | undefined;

/** Tells whether a file has an edit: every line that it adds is there, and every line that it removes is gone. */
function editTest(before: MaybeFile, after: MaybeFile): (file: MaybeFile) => boolean {
  const [was, wanted] = [lineCounts(before), lineCounts(after)];
  const differing = [...new Set([...was.keys(), ...wanted.keys()])].filter(
    (line) => was.get(line) !== wanted.get(line),
  );
  if (differing.length === 0) {
    // The edit only moves or indents lines, so it is looked for as it is written.
    const span = changedSpan(codeLines(before), codeLines(after)).join("\n");
    return (file) => codeLines(file).join("\n").includes(span);
  }
  return (file) => {
    const counts = lineCounts(file);
    return differing.every((line) => {
      const [has, target] = [counts.get(line) ?? 0, wanted.get(line) ?? 0];
      return target > (was.get(line) ?? 0) ? has >= target : has <= target;
    });
  };
}

/** From the first line that differs to the last, with the line before. Both have as many lines. */
function changedSpan(before: string[], after: string[]): string[] {
  const differs = (line: string, at: number) => line !== before[at];
  return after.slice(Math.max(after.findIndex(differs) - 1, 0), after.findLastIndex(differs) + 1);
}

/** Indentation aside. */
function lineCounts(file: MaybeFile): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of codeLines(file)) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + 1);
  return counts;
}

function codeLines(file: MaybeFile): string[] {
  const lines = file?.content.toString().split("\n") ?? [];
  return lines.filter((line) => /^\s*[^\s#]/.test(line)).map((line) => line.trimEnd());
}
