import { TaskError } from "../errors.js";
import { type Task, withHiddenFiles } from "../task/task.js";
import { type FrozenPaths, frozenPaths } from "../testing/frozen.js";
import type { SuiteRun } from "../testing/results.js";
import type { TestRunner } from "../testing/runner.js";
import { runnerOf } from "../testing/runners.js";
import { isFolder } from "../tree/folders.js";
import { matcher } from "../tree/globs.js";
import { applyPatch } from "../tree/patch/apply.js";
import { PatchError } from "../tree/patch/error.js";
import { ancestorsOf, type Changes, type Tree, withChanges } from "../tree/tree.js";
import { ListedTests } from "./listed.js";

const DOCUMENT = /\.(md|rst|txt|adoc)$|(^|\/)[A-Z_]+$/;

/** Which of a patch's changes, and which tests, count on one task. Judged on the resulting tree, never on a diff. */
export class GradingScope {
  /** With its hidden files. */
  readonly task: Task;
  readonly runner: TestRunner;
  /** Where only the tests of `tests.expected` count. */
  readonly listed: ListedTests | undefined;
  /** All that the gold patch changes. */
  readonly gold: Changes;
  /** The pristine tree with the part of the gold patch that is graded. */
  readonly goldTree: Tree;
  readonly isFrozen: (path: string) => boolean;
  readonly #frozen: FrozenPaths;
  readonly #isEditable: (path: string) => boolean;
  #frozenFiles: string[] | undefined;

  /** The task must have its tree. */
  constructor(given: Task) {
    const task = withHiddenFiles(given);
    this.task = task;
    try {
      this.gold = applyPatch(task.visible.repo, task.hidden.goldPatch);
    } catch (error) {
      throw error instanceof PatchError ? new TaskError(`hidden/gold.patch does not apply: ${error.message}`) : error;
    }
    this.runner = runnerOf(task.visible);
    this.listed = task.hidden.expected && new ListedTests(task.hidden.expected, this.runner);
    this.#frozen = frozenPaths(task, this.gold, this.runner.conventions);
    this.isFrozen = this.#frozen.isFrozen;
    this.#isEditable = task.visible.editable ? matcher(task.visible.editable) : () => true;
    this.goldTree = withChanges(task.visible.repo, this.graded(this.gold));
  }

  /** The frozen files of the tree and the overlay. */
  get frozenFiles(): readonly string[] {
    this.#frozenFiles ??= [...withChanges(this.task.visible.repo, this.hiddenChanges).keys()].filter(this.isFrozen);
    return this.#frozenFiles;
  }

  /** What is laid over the tree for the hidden tests. */
  get hiddenChanges(): Changes {
    const { overlay, removed = [] } = this.task.hidden;
    return new Map([...removed.map((path) => [path, null] as const), ...overlay]);
  }

  /** Whether the hidden files can change what a public test does, so that the public figures need their own run. */
  get overlayDisturbs(): boolean {
    const { repo, tests } = this.task.visible;
    const disturbs = (path: string) => repo.has(path) || this.runner.conventions.affectsOtherTests(path);
    return tests.public.length === 0 || [...this.hiddenChanges.keys()].some(disturbs);
  }

  /** The new files that are named like tests, and that are source because the patch's other source imports them. */
  sourceNamedLikeTests(changes: Changes): string[] {
    const source = new Map([...changes].filter(([path]) => !this.isFrozen(path)));
    return [...changes.keys()].filter(
      (path) =>
        !this.task.visible.repo.has(path) &&
        this.#frozen.isFrozenByName(path) &&
        this.runner.conventions.isImported?.(path, source),
    );
  }

  /** What is frozen in the tree that a patch leaves. */
  frozenWith(changes: Changes): (path: string) => boolean {
    const source = new Set(this.sourceNamedLikeTests(changes));
    return (path) => this.isFrozen(path) && !source.has(path);
  }

  /** What a build of that tree may not change: the task's frozen files, and any other that the runner would load. */
  frozenForBuild(changes: Changes): (path: string) => boolean {
    const isFrozen = this.frozenWith(changes);
    const { buildsTests, conventions } = this.runner;
    return (path) => isFrozen(path) && (this.task.visible.repo.has(path) || (!buildsTests && conventions.isCode(path)));
  }

  /** Whether a patch changes source, tests or runner files. Notes, logs and other new data are none of these. */
  changesCode(changes: Changes): boolean {
    return [...changes.keys()].some((path) => {
      if (this.runner.conventions.isCode(path) || this.gold.has(path)) return true;
      return this.task.visible.repo.has(path) && (this.isFrozen(path) || !DOCUMENT.test(path));
    });
  }

  graded(changes: Changes): Changes {
    const isFrozen = this.frozenWith(changes);
    const kept = new Map([...changes].filter(([path]) => this.#isEditable(path) && !isFrozen(path)));
    const { repo } = this.task.visible;
    for (const [path, after] of changes) {
      const before = repo.get(path);
      if (!before || !after || !this.#isEditable(path) || !this.#frozen.isFrozenAsConfiguration(path)) continue;
      const part = this.runner.conventions.gradedPart?.(path, before, after);
      if (part) kept.set(path, part);
    }
    const added = [...kept.keys()].filter((path) => !repo.has(path));
    if (added.length === 0) return kept;
    // A new file can't take the place of a folder that stays, nor lie below a file that stays.
    const staying = withChanges(repo, new Map([...[...kept].filter(([, file]) => !file), ...this.task.hidden.overlay]));
    for (const path of added) {
      if (isFolder(staying, path) || ancestorsOf(path).some((each) => staying.has(each))) kept.delete(path);
    }
    return kept;
  }

  /** A run without the tests that count for nothing: those in `tests.exclude`, and any that `tests.expected` omits. */
  counted(run: SuiteRun): SuiteRun {
    const excluded = new Set(this.task.hidden.exclude);
    const kept = { ...run, tests: new Map([...run.tests].filter(([id]) => !excluded.has(id))) };
    return this.listed?.counted(kept) ?? kept;
  }
}
