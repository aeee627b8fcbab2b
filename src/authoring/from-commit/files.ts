import { stringify } from "yaml";
import type { z } from "zod";
import type { taskSchema } from "../../task/schema.js";
import { isRunnerFile, isTestModule } from "../../testing/pytest/conventions.js";
import { formatPatch } from "../../tree/patch/format.js";
import { type Tree, type TreeFile, textFile } from "../../tree/tree.js";
import type { Environment } from "./environment.js";
import type { Commit } from "./git.js";
import type { Plan } from "./plan.js";
import type { Shape } from "./shape.js";

export interface Spec {
  text: string;
  /** What the task's metadata says of it. */
  metadata: { draft_spec?: true; spec_model?: string };
}

const TRAILER = /^(signed-off|co-authored|reviewed|acked|tested|reported)-by:.*\n?/gim;

/** All that is in the task's folder. */
export function taskFiles(commit: Commit, plan: Plan, found: Environment, shape: Shape, spec: Spec): Tree {
  const issue = commit.message.replace(/\r\n/g, "\n").replace(TRAILER, "").trim();
  const config: z.input<typeof taskSchema> = {
    schema_version: 1,
    ...(issue && { title: issue.split("\n")[0] as string }),
    tests: {
      public: shape.public,
      ...unlessEmpty({
        hidden: shape.hidden,
        frozen: frozenFiles(plan, shape),
        exclude: [...found.settings.exclude],
        env: found.env,
        args: [...found.settings.args],
      }),
    },
    ...unlessEmpty({ limits: limitsFor(found) }),
    metadata: {
      bug_setting: shape.showsBug ? "overt" : "covert",
      ...spec.metadata,
      source: {
        repository: commit.repository,
        commit: commit.id,
        parent: commit.parents[0],
        ...unlessEmpty({ generated: [...found.generated.keys()] }),
      },
    },
  };
  const below = (folder: string, tree: Tree) =>
    [...tree].map(([path, file]): [string, TreeFile] => [`${folder}/${path}`, file]);
  const files = new Map([...below("repo", shape.repo), ...below("hidden/overlay", shape.overlay)]);
  files.set("task.yaml", textFile(stringify(config, { lineWidth: 0 })));
  files.set("spec.md", textFile(spec.text));
  files.set("hidden/gold.patch", { mode: "100644", content: formatPatch(shape.repo, plan.fix) });
  if (issue) files.set("issue.md", textFile(`${issue}\n`));
  if (found.dockerfile) files.set("Dockerfile", textFile(found.dockerfile));
  return files;
}

/** The tests' helpers and data, where grading wouldn't know them by their names. */
function frozenFiles({ layout, tests }: Plan, shape: Shape): string[] {
  const owned = [...shape.repo.keys()].filter((path) => layout.isTest(path) || tests.has(path));
  const roots = new Set(owned.map((path) => layout.testFolderOf(path) ?? path));
  return [...roots].filter((path) => !shape.public.includes(path) && !isRunnerFile(path) && !isTestModule(path)).sort();
}

/** A slow suite gets more than the default time. A bug that hangs gets less, as each failure waits that long. */
function limitsFor({ positive, negative, settings }: Environment): Record<string, number> {
  const ample = Math.ceil(positive.seconds / 6) * 60;
  if (negative.timedOut) return { suite_timeout_s: settings.timeoutS };
  return { ...(ample > 120 && { action_timeout_s: ample / 2 }), ...(ample > 300 && { suite_timeout_s: ample }) };
}

function unlessEmpty<T extends Record<string, object>>(fields: T): Partial<T> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => Object.keys(value).length > 0)) as Partial<T>;
}
