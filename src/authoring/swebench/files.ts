import { stringify } from "yaml";
import { TaskError } from "../../errors.js";
import { formatBytes, LIMITS } from "../../limits.js";
import { parseAs } from "../../schema.js";
import { taskSchemaV2 } from "../../task/schema.js";
import { PatchError } from "../../tree/patch/error.js";
import { Leniency } from "../../tree/patch/leniency.js";
import { parsePatch } from "../../tree/patch/parse.js";
import { pathsAsGit } from "../../tree/patch/paths.js";
import { type Tree, textFile } from "../../tree/tree.js";
import { scriptSetup } from "./eval-script.js";
import type { Instance } from "./instances.js";
import { pythonSetup } from "./python.js";

/** SWE-bench allows half an hour for the tests. The rest is room for a large project. */
const TASK_LIMITS = {
  max_steps: 250,
  action_timeout_s: 300,
  suite_timeout_s: 1800,
  episode_timeout_s: 7200,
  memory_mb: 4096,
  processes: 1024,
  disk_mb: 4096,
};

/** The files of an instance's task. Throws a `TaskError` that says why, if it makes none. */
export function taskFiles(instance: Instance, image: string | undefined): Tree {
  const { instance_id, repo, version, base_commit, problem_statement, FAIL_TO_PASS, PASS_TO_PASS } = instance;
  if (FAIL_TO_PASS.length === 0) throw new TaskError("FAIL_TO_PASS lists no test, so nothing shows the bug");
  if (!problem_statement.trim()) throw new TaskError("its problem_statement is empty");
  const changed = { fix: changedBy(instance, "patch"), tests: changedBy(instance, "test_patch") };
  const { workspace, tests } = pythonSetup(instance, changed) ?? scriptSetup(instance, changed);
  const expected = { ids: "swebench", fail_to_pass: FAIL_TO_PASS, pass_to_pass: PASS_TO_PASS.filter(Boolean) };
  const config = {
    schema_version: 2,
    title: (problem_statement.trim().split(/[\r\n]/, 1)[0] as string).slice(0, 120).toWellFormed(),
    image: image?.replaceAll("{instance_id}", instance_id.toLowerCase()) ?? (instance.image || officialImage(instance)),
    workspace: { from_image: "/testbed", ...workspace },
    limits: TASK_LIMITS,
    metadata: { bug_setting: "covert", source: "swebench", repo, version, base_commit },
    tests: { ...tests, patch: "hidden/tests.patch", expected },
  };
  parseAs(taskSchemaV2, config, "its task.yaml");
  const documents = { "task.yaml": stringify(config, { lineWidth: 0 }), "spec.md": problem_statement };
  for (const [name, text] of Object.entries(documents)) {
    if (Buffer.byteLength(text) <= LIMITS.documentBytes) continue;
    throw new TaskError(`its ${name} would be larger than the limit of ${formatBytes(LIMITS.documentBytes)}`);
  }
  const files = { ...documents, "hidden/gold.patch": instance.patch, "hidden/tests.patch": instance.test_patch };
  return new Map(Object.entries(files).map(([path, text]) => [path, textFile(text)]));
}

function officialImage({ instance_id }: Instance): string {
  return `swebench/sweb.eval.x86_64.${instance_id.toLowerCase().replaceAll("__", "_1776_")}:latest`;
}

/** The files that a patch edits or adds. */
function changedBy(instance: Instance, field: "patch" | "test_patch"): string[] {
  try {
    const diffs = pathsAsGit(parsePatch(instance[field], new Leniency("lossless")));
    if (diffs.length === 0) throw new PatchError("it is empty");
    const binary = diffs.find(({ body, action }) => body === "missing" && action !== "delete");
    if (binary) throw new PatchError(`it changes the binary file ${binary.to}, and doesn't hold its content`);
    return diffs.flatMap(({ to, action }) => (to === undefined || action === "delete" ? [] : [to]));
  } catch (error) {
    throw error instanceof PatchError ? new TaskError(`its ${field} can't be used: ${error.message}`) : error;
  }
}
