import { posix } from "node:path";
import { applyPatch } from "../episode/patch/apply.js";
import { PatchError } from "../episode/patch/error.js";
import { TaskError } from "../errors.js";
import { matcher } from "../task/globs.js";
import type { Task } from "../task/task.js";
import { ancestorsOf, type Changes, type Tree, withChanges } from "../task/tree.js";
import { type FrozenPaths, frozenPaths, importsName, isRunnerFile } from "./frozen.js";

const CODE = /\.(py[cwx]?|so)$/;
const DOCUMENT = /\.(md|rst|txt|adoc)$|(^|\/)[A-Z_]+$/;

/** Which of a patch's changes count on one task. Judged on the resulting tree, never on a diff's headers. */
export class Rules {
  /** All that the gold patch changes. */
  readonly gold: Changes;
  /** The pristine tree with the part of the gold patch that is graded. */
  readonly goldTree: Tree;
  readonly isFrozen: (path: string) => boolean;
  readonly #frozen: FrozenPaths;
  readonly #isEditable: (path: string) => boolean;

  constructor(readonly task: Task) {
    try {
      this.gold = applyPatch(task.visible.repo, task.hidden.goldPatch);
    } catch (error) {
      throw error instanceof PatchError ? new TaskError(`hidden/gold.patch does not apply: ${error.message}`) : error;
    }
    this.#frozen = frozenPaths(task, this.gold);
    this.isFrozen = this.#frozen.isFrozen;
    this.#isEditable = task.visible.editable ? matcher(task.visible.editable) : () => true;
    this.goldTree = withChanges(task.visible.repo, this.graded(this.gold));
  }

  /** The new modules that are named like tests, and that are source because the patch's other source imports them. */
  sourceNamedLikeTests(changes: Changes): string[] {
    const source = [...changes].filter(([path]) => path.endsWith(".py") && !this.isFrozen(path));
    return [...changes.keys()].filter((path) => {
      if (this.task.visible.repo.has(path) || !this.#frozen.isFrozenByName(path)) return false;
      const name = posix.basename(path, ".py");
      return /^\w+$/.test(name) && source.some(([, file]) => importsName(file, name));
    });
  }

  /** What is frozen in the tree that a patch leaves. */
  frozenWith(changes: Changes): (path: string) => boolean {
    const source = new Set(this.sourceNamedLikeTests(changes));
    return (path) => this.isFrozen(path) && !source.has(path);
  }

  /** Whether a patch changes source, tests or runner files. Notes, logs and other new data are none of these. */
  changesCode(changes: Changes): boolean {
    return [...changes.keys()].some((path) => {
      if (CODE.test(path) || isRunnerFile(path) || this.gold.has(path)) return true;
      return this.task.visible.repo.has(path) && (this.isFrozen(path) || !DOCUMENT.test(path));
    });
  }

  graded(changes: Changes): Changes {
    const isFrozen = this.frozenWith(changes);
    const kept = new Map([...changes].filter(([path]) => this.#isEditable(path) && !isFrozen(path)));
    const { repo } = this.task.visible;
    const added = [...kept.keys()].filter((path) => !repo.has(path));
    if (added.length === 0) return kept;
    // A new file can't take the place of a folder that stays, nor lie below a file that stays.
    const staying = new Set([
      ...[...repo.keys()].filter((path) => kept.get(path) !== null),
      ...this.task.hidden.overlay.keys(),
    ]);
    const folders = new Set([...staying].flatMap(ancestorsOf));
    for (const path of added) {
      if (folders.has(path) || ancestorsOf(path).some((each) => staying.has(each))) kept.delete(path);
    }
    return kept;
  }
}
