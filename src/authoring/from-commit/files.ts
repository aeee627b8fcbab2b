import { type Tree, textFile } from "../../tree/tree.js";
import type { Setup } from "../project/ecosystem.js";
import type { Commit } from "../project/git.js";
import { placedIn } from "../project/paths.js";
import { patchFile, taskSettings, unlessEmpty, yamlFile } from "../project/task-files.js";
import type { SuiteSettings } from "../project/trial.js";
import type { Baselines } from "./baselines.js";
import type { Plan } from "./plan.js";
import { plainShape, type Shape } from "./shape.js";

export interface Spec {
  text: string;
  /** What the task's metadata says of it. */
  metadata: { draft_spec?: true; spec_model?: string };
}

const TRAILER = /^(signed-off|co-authored|reviewed|acked|tested|reported)-by:.*\n?/gim;

/** The runs are missing if the commit was refused before they were made. */
type Found = { settings: Omit<SuiteSettings, "paths"> } & Partial<Pick<Baselines, "positive" | "negative">>;

/** The task as far as it can be written for a setup with which the suite didn't run as it should. */
export function draftFiles(commit: Commit, plan: Plan, setup: Setup, given: Spec | undefined): Tree {
  const spec = given ?? {
    text: `# ${commit.repository}\n\nThe spec is yet to be written.\n`,
    metadata: { draft_spec: true },
  };
  const shape = plainShape(plan, setup, plan.suite);
  // Where only data is hidden, any test may read it.
  const hidden = shape.overlay.size > 0 && shape.hidden.length === 0 ? shape.public : shape.hidden;
  return taskFiles(commit, plan, { settings: { setup, exclude: [], timeoutS: 0 } }, { ...shape, hidden }, spec);
}

/** All that is in the task's folder. */
export function taskFiles(commit: Commit, plan: Plan, found: Found, shape: Shape, spec: Spec): Tree {
  const issue = commit.message.replace(/\r\n/g, "\n").replace(TRAILER, "").trim();
  const { setup } = found.settings;
  const { project, tests } = plan;
  const owner = { ...project, isTest: (path: string) => project.isTest(path) || tests.has(path) };
  const config = {
    schema_version: setup.tests.runner ? 2 : 1,
    ...(issue && { title: issue.split("\n")[0] as string }),
    ...taskSettings(owner, setup, { ...shape, exclude: found.settings.exclude, limits: limitsFor(found) }),
    metadata: {
      bug_setting: shape.setting === "overt" ? "overt" : "covert",
      ...(shape.setting === "surface" && { symptom: "surface" }),
      ...spec.metadata,
      source: {
        repository: commit.repository,
        commit: commit.id,
        parent: commit.parents[0],
        ...unlessEmpty({ generated: [...setup.generated.keys()] }),
      },
    },
  };
  const files = new Map([
    ...setup.buildFiles,
    ...placedIn("repo", shape.repo),
    ...placedIn("hidden/overlay", shape.overlay),
  ]);
  files.set("task.yaml", yamlFile(config));
  files.set("spec.md", textFile(spec.text));
  files.set("hidden/gold.patch", patchFile(shape.repo, plan.fix));
  if (issue) files.set("issue.md", textFile(`${issue}\n`));
  return files;
}

/** A slow suite gets more than the default time. A bug that hangs gets less, as each failure waits that long. */
function limitsFor({ positive, negative, settings }: Found): Record<string, number> {
  if (!positive || !negative) return {};
  const ample = Math.ceil(positive.seconds / 6) * 60;
  if (negative.timedOut) return { suite_timeout_s: settings.timeoutS };
  return { ...(ample > 120 && { action_timeout_s: ample / 2 }), ...(ample > 300 && { suite_timeout_s: ample }) };
}
