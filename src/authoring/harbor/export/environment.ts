import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TaskError } from "../../../errors.js";
import { RUNNER_FOLDER, RUNTIME_FOLDER, type TaskImage } from "../../../sandbox/task-image.js";
import { taskSchema } from "../../../task/schema.js";
import type { Task, VisibleTask } from "../../../task/task.js";
import { workspaceOf } from "../../../task/workspace.js";
import { runnerOf } from "../../../testing/runners.js";
import { type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import { parseYaml } from "../../../yaml.js";
import { below, jsonFile, ownScript } from "../files.js";
import type { BuildJob } from "../verifier/job.js";
import { runtimeStage, taskStages } from "./stages.js";

export const VERIFIER_FOLDER = "/opt/trap/verifier";

export interface BaseImages {
  /** What a stock image starts from. */
  baseImage: string;
  /** Gives the verifier its Node.js. */
  nodeImage: string;
}

/** A Harbor task's environment/, which builds with no image of this machine's. No hidden test is in it. */
export function environmentFiles(task: Task, layers: TaskImage, verifier: Tree, images: BaseImages): Tree {
  const { visible } = task;
  const { path, fromImage, build } = workspaceOf(visible);
  const { files: runnerFiles, prepare, warm } = runnerOf(visible).tools(visible);
  const stages = taskStages(visible, images.baseImage);
  const runtime = usesRuntime(visible) ? runtimeStage(images.baseImage) : undefined;
  const variables = Object.entries(layers.shell.env).filter(
    ([name, value]) => name !== "HOSTNAME" && layers.base.env[name] !== value,
  );
  const dockerfile = [
    stages.text,
    ...(runtime ? [runtime.text] : []),
    `FROM ${images.nodeImage} AS trap-verifier`,
    `WORKDIR ${VERIFIER_FOLDER}`,
    "COPY verifier/package.json verifier/bundle.sh ./",
    "RUN sh bundle.sh",
    "COPY verifier/dist dist",
    "",
    `FROM ${stages.last}`,
    "USER root",
    "ENTRYPOINT []",
    `COPY --from=trap-verifier ${VERIFIER_FOLDER} ${VERIFIER_FOLDER}`,
    ...(runtime ? [`COPY --from=${runtime.last} /runtime ${RUNTIME_FOLDER}`] : []),
    ...(runnerFiles.size > 0 ? [`COPY runner ${RUNNER_FOLDER}`] : []),
    ...(fromImage || installsTree(visible) ? [] : [`RUN rm -rf ${path}`]),
    ...(fromImage ? [] : [`COPY repo ${path}`]),
    `WORKDIR ${asWord(path)}`,
    ...variables.map(([name, value]) => `ENV ${name}=${asWord(value)}`),
    "COPY prepare /opt/trap/prepare",
    'RUN ["sh", "/opt/trap/prepare/prepare.sh"]',
  ];
  const job: BuildJob = { ...layers.shell, prepare, warm, build, timeoutS: visible.limits.suite_timeout_s };
  return new Map([
    ["Dockerfile", textFile(`${dockerfile.join("\n")}\n`)],
    ...stages.files,
    ...(runtime?.files ?? []),
    ...below("repo", visible.repo),
    ...below("runner", runnerFiles),
    ...below("verifier", verifier),
    ["verifier/bundle.sh", ownScript("export/bundle.sh")],
    ["prepare/prepare.sh", ownScript("export/prepare.sh")],
    ["prepare/shell.json", jsonFile(job)],
    ...setupOf(task),
  ]);
}

/** A runner for a language other than Python may borrow the runtime's interpreter. */
function usesRuntime(task: VisibleTask): boolean {
  const { command } = runnerOf(task).suiteCommand(task, { paths: [], exclude: [], added: [] });
  return command.includes(RUNTIME_FOLDER);
}

/** What a Dockerfile has installed in its copy of repo/ stays, as it does in a sandbox. */
function installsTree({ buildContext }: VisibleTask): boolean {
  return /^\s*(COPY|ADD)\s.*\brepo\b.*\/workspace\b/im.test(String(buildContext?.get("Dockerfile")?.content));
}

/** A tree from repo/ has had its setup already. One that lies in the image gets it as the image is built. */
function setupOf({ dir, visible }: Task): [string, TreeFile][] {
  if (!workspaceOf(visible).setup) return [];
  const file = join(dir, "task.yaml");
  const config = parseYaml(readFileSync(file), taskSchema, file);
  const name = config.schema_version === 2 ? config.workspace.setup : undefined;
  return name ? [["prepare/setup.patch", { mode: "100644", content: readFileSync(join(dir, name)) }]] : [];
}

function asWord(text: string): string {
  if (/[\r\n]/.test(text)) throw new TaskError(`a Dockerfile can't hold the line break in ${JSON.stringify(text)}`);
  return `"${text.replace(/["$\\]/g, "\\$&")}"`;
}
