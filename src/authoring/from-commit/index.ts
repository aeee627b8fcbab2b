import { join } from "node:path";
import { InputError, TaskError } from "../../errors.js";
import { readLimited, writeAtomically } from "../../files.js";
import { defaultSites } from "../../grading/root-cause.js";
import { GradingScope } from "../../grading/scope.js";
import { LIMITS } from "../../limits.js";
import { checkModel } from "../../model/complete.js";
import type { SandboxOptions } from "../../sandbox/backend.js";
import { SandboxPool } from "../../sandbox/pool.js";
import { loadTask } from "../../task/load.js";
import type { Task } from "../../task/task.js";
import { decodeDocument } from "../../text.js";
import { withChanges } from "../../tree/tree.js";
import { findQuotes } from "../leak/quotes.js";
import type { EnvironmentChoice } from "../project/ecosystem.js";
import { findEnvironment } from "../project/environment.js";
import { type EnvironmentOptions, readEnvironment, setupsFor } from "../project/environment-options.js";
import { type Commit, readCommit } from "../project/git.js";
import type { Reach } from "../project/reach.js";
import { Refusal } from "../project/refusal.js";
import { isUnselected } from "../project/selection.js";
import { adviceFiles } from "../project/task-files.js";
import { Trial } from "../project/trial.js";
import { draftSpec, modelSpec } from "../spec/index.js";
import { StagedFolder } from "../staged-folder.js";
import type { MadeAdvice } from "../traps/index.js";
import { sizeOf } from "../trim.js";
import { listed } from "../validate/check.js";
import { validateTask } from "../validate/index.js";
import { advise, traceFixed } from "./advice.js";
import { type Baselines, runBaselines } from "./baselines.js";
import { draftFiles, type Spec, taskFiles } from "./files.js";
import { Attempt } from "./keep.js";
import { unseenNames } from "./new-names.js";
import type { Made, Outcome } from "./outcome.js";
import { type Plan, planCommit, type Setting, visibleTree } from "./plan.js";
import { type Shape, shapeTask, trimShape } from "./shape.js";

export interface FromCommitOptions extends SandboxOptions, EnvironmentOptions {
  out: string;
  /** The suite's files, folders and test ids, in the commit's tree. Default: all that can be found. */
  test?: readonly string[] | undefined;
  /** Default: covert with a real spec, and otherwise overt. */
  setting?: Setting | undefined;
  trim?: boolean | undefined;
  /** Whether a refused commit leaves its folder, to be mended. */
  keep?: boolean | undefined;
  /** A file that holds the spec. */
  spec?: string | undefined;
  /** The model that drafts it. */
  model?: string | undefined;
  signal?: AbortSignal | undefined;
  onStep?: ((step: string) => void) | undefined;
}

/** Turns a commit into a validated task in `out`, or says why it makes none. Bad input is thrown. */
export async function fromCommit(repo: string, revision: string, options: FromCommitOptions): Promise<Outcome> {
  if (options.model !== undefined) checkModel(options.model);
  const given = options.spec === undefined ? undefined : await readSpec(options.spec);
  const choice = await readEnvironment(options);
  using folder = new StagedFolder(options.out);
  const attempt = new Attempt(options.onStep);
  try {
    const commit = await readCommit(repo, revision, options.signal);
    const made = await makeTask(commit, { given, choice, folder, attempt }, options);
    options.signal?.throwIfAborted();
    folder.publish();
    return made;
  } catch (error) {
    options.signal?.throwIfAborted();
    if (!(error instanceof TaskError)) throw error;
    const kept = options.keep && attempt.keep(folder, error.message);
    return { ok: false, reason: error.message, ...(kept && { kept: options.out }) };
  }
}

interface Work {
  /** The user's own spec. */
  given: Spec | undefined;
  choice: EnvironmentChoice;
  folder: StagedFolder;
  attempt: Attempt;
}

async function makeTask(
  commit: Commit,
  { given, choice, folder, attempt }: Work,
  options: FromCommitOptions,
): Promise<Made> {
  const { say } = attempt;
  const hasRealSpec = given !== undefined || options.model !== undefined;
  const plan = planCommit(commit, options.test ?? [], options.setting ?? (hasRealSpec ? "covert" : "overt"));
  await using pool = await SandboxPool.open(options, undefined, options.signal);
  const found = await findEnvironment(
    pool,
    {
      setups: await setupsFor(plan, plan.suite, choice),
      treeFor: (setup) => visibleTree(plan, setup),
      attempt(trial, setup) {
        say("Running the suite with the fix and without it");
        return runBaselines(attempt.logging(trial), plan, setup);
      },
    },
    say,
  ).catch((error) => {
    if (error instanceof Refusal) attempt.draft = () => draftFiles(commit, plan, error.setup, given);
    throw error;
  });
  attempt.draft = () => draftFiles(commit, plan, found.settings.setup, given);
  const { shape, reach, advice } = await shapeAndAdvise(pool, commit, plan, found, options.trim ?? false, say);
  if (options.model) say(`Asking ${options.model} for a spec`);
  const spec = given ?? (await writeSpec(commit, plan, found, shape, reach, options.model, pool.signal));
  folder.write(new Map([...taskFiles(commit, plan, found, shape, spec), ...adviceFiles(shape.repo, advice)]));

  say("Validating");
  const written = await loadTask(folder.dir).catch((error) => {
    throw error instanceof InputError ? new TaskError(error.message.replaceAll(folder.dir, options.out)) : error;
  });
  const task = await withoutQuotedFix(written);
  // The suite has been run with the fix and without it already, so fewer repeats will do.
  const validation = await validateTask(task, pool, { repeats: 2 });
  const faults = validation.checks.flatMap(({ name, status, detail }) =>
    status === "fail" ? `${name}: ${detail}` : [],
  );
  if (!validation.ok) throw new TaskError(`the task made from it is not valid:\n${faults.join("\n")}`);
  const issueNotes = validation.checks.flatMap(({ name, status }) =>
    name === "issue" && status === "warn" ? "The commit's message seems to describe the fix, so rewrite issue.md." : [],
  );
  return {
    ok: true,
    dir: options.out,
    commit: commit.id,
    bug_setting: task.hidden.metadata.bug_setting,
    fixed_tests: found.fixed,
    ...(shape.symptom.length > 0 && shape.hidden.length > 0 && { symptom_tests: shape.symptom }),
    excluded_tests: found.settings.exclude.filter((id) => !isUnselected(id, plan.ids)),
    ...(found.firstFailure && { first_failure: found.firstFailure }),
    ...(advice.proved && { trap: advice.proved.sort }),
    left_out_changes: plan.leftOut,
    ...(options.trim && { trim: { before: sizeOf(shape.wholeRepo), after: sizeOf(shape.repo) } }),
    notes: [...notesOn(commit, plan, shape, spec), ...issueNotes, ...found.notes],
    validation,
  };
}

/** All that is learnt by running the suite further, in one container. */
async function shapeAndAdvise(
  pool: SandboxPool,
  commit: Commit,
  plan: Plan,
  found: Baselines,
  trim: boolean,
  say: (step: string) => void,
): Promise<{ shape: Shape; reach: Reach | undefined; advice: MadeAdvice }> {
  const { setup } = found.settings;
  await using trial = await Trial.open(pool, setup, visibleTree(plan, setup));
  const reach = await traceFixed(trial, plan, found);
  const whole = await shapeTask(trial, plan, found, reach);
  if (trim) say("Trimming the tree");
  const shape = trim ? await trimShape(trial, plan, found, whole) : whole;
  say("Writing the advice");
  return { shape, reach, advice: await advise(trial, commit.id, plan, found, shape, reach) };
}

/** A commit's message may quote its own code, which an issue must not. */
async function withoutQuotedFix(task: Task): Promise<Task> {
  const quotes = (await findQuotes(new GradingScope(task))).filter(({ document }) => document === "issue.md");
  if (quotes.length === 0) return task;
  const anySpacing = (line: string) =>
    [...line.replace(/\s/g, "")].map((char) => char.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")).join("\\s*");
  const quoted = new RegExp(quotes.map(({ line }) => anySpacing(line)).join("|"), "g");
  await writeAtomically(join(task.dir, "issue.md"), (task.visible.issue ?? "").replace(quoted, "[...]"));
  return loadTask(task.dir);
}

async function readSpec(path: string): Promise<Spec> {
  const text = decodeDocument(await readLimited(path, LIMITS.documentBytes));
  if (!text.trim()) throw new InputError(`${path}: is empty`);
  return { text, metadata: {} };
}

async function writeSpec(
  commit: Commit,
  plan: Plan,
  found: Baselines,
  shape: Shape,
  reach: Reach | undefined,
  model: string | undefined,
  signal: AbortSignal,
): Promise<Spec> {
  const isOwn = await plan.project.ownTests(plan.tests);
  const own = found.fixed.filter(isOwn);
  const sources = {
    repository: commit.repository,
    project: plan.project,
    tree: shape.repo,
    tests: { ids: own.length > 0 ? own : found.fixed, tree: withChanges(shape.repo, shape.overlay) },
    sites: await defaultSites(shape.repo, withChanges(shape.repo, plan.fix)),
    reach,
  };
  const { text, metadata } = model
    ? await modelSpec(model, plan.ecosystem.name, sources, signal)
    : await draftSpec(sources);
  return { text, metadata: { ...(model ? { spec_model: model } : { draft_spec: true }), ...metadata } };
}

function notesOn(
  { parents, submodules }: Commit,
  { setting: asked, fix }: Plan,
  { setting, repo, overlay }: Shape,
  spec: Spec,
): string[] {
  const unseen = unseenNames(repo, overlay, fix, spec.text);
  return [
    parents.length > 1 && "It is a merge, and was compared with its first parent.",
    submodules.length > 0 && `The tree lacks these submodules: ${submodules.join(", ")}.`,
    asked !== setting && "The parent's own tests show the bug, so the task is overt, with a hidden suite.",
    asked !== "overt" &&
      spec.metadata.draft_spec === true &&
      "Hidden tests are fair only once spec.md settles all that they check.",
    unseen.length > 0 &&
      `The hidden tests use names that come with the fix: ${listed(unseen)}. State them in spec.md, or exclude those tests.`,
  ].filter((note) => note !== false);
}
