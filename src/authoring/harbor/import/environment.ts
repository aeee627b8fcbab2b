import { TaskError } from "../../../errors.js";
import { packagePath } from "../../../package.js";
import {
  directivesOf,
  featureOfBuildKit,
  formatDockerfile,
  type Instruction,
  parseDockerfile,
} from "../../../sandbox/dockerfile.js";
import { IMAGE_NAME } from "../../../task/schema.js";
import { decodeDocument } from "../../../text.js";
import { withoutDockerignored } from "../../../tree/dockerignore.js";
import { readTree } from "../../../tree/read.js";
import { type Tree, textFile } from "../../../tree/tree.js";
import { copyingFrom } from "../dockerfile.js";
import { below } from "../files.js";
import type { HarborTask } from "./source.js";

/** Where the files of images/harbor/import lie in the image, with what the verifier would have installed. */
export const ADAPTER_FOLDER = "/opt/harbor";

/** Flags of BuildKit that only make a build faster. Without them, most Dockerfiles build on any engine. */
const DISPENSABLE = /^--(link\b|mount=(.*,)?type=cache\b)/;

/** The files from which the imported task's image is built. No test is among them. */
export function buildContextOf(task: HarborTask, installs: readonly string[], forceBuild: boolean): Tree {
  const { docker_image: image, workdir } = task.config.environment;
  const dockerfile = task.environment.get("Dockerfile");
  const isBuilt = dockerfile && (forceBuild || !image);
  if (!isBuilt && !IMAGE_NAME.test(image ?? ""))
    throw new TaskError("task.toml: docker_image is not the name of an image");
  const own = isBuilt ? stepsOf(decodeDocument(dockerfile.content)) : `FROM ${image}\n`;
  // With an image and no Dockerfile, Harbor copies environment/ to the working folder.
  const files: Tree = isBuilt
    ? withoutDockerignored(task.environment, "environment")
    : dockerfile
      ? new Map()
      : task.environment;
  const added = [
    "USER root",
    ...(workdir ? [`WORKDIR ${JSON.stringify(workdir)}`] : []),
    ...(!isBuilt && files.size > 0 ? ["COPY environment/ ./"] : []),
    `COPY adapter/ ${ADAPTER_FOLDER}/`,
    ...(installs.length > 0 ? [`RUN "$(command -v bash || echo sh)" -e ${ADAPTER_FOLDER}/install.sh`] : []),
    `RUN ["sh", "${ADAPTER_FOLDER}/open-homes.sh"]`,
  ];
  const context = new Map([
    ...below("environment", files),
    ...below("adapter", readTree(packagePath("images/harbor/import"))),
    ["Dockerfile", textFile(`${own}\n# Added by the import.\n${added.join("\n")}\n`)],
  ]);
  if (installs.length > 0) context.set("adapter/install.sh", textFile(`${INSTALL_START}${installs.join("\n")}\n`));
  return context;
}

const INSTALL_START = `# The verifier has no network, so what it would install is installed here, as the image is built.
export DEBIAN_FRONTEND=noninteractive PATH="$HOME/.local/bin:$PATH"
`;

/** The Dockerfile, for a context that has its files in environment/. */
function stepsOf(text: string): string {
  const steps = parseDockerfile(text).map((step) => ({
    ...step,
    flags: step.flags.filter((flag) => !DISPENSABLE.test(flag)),
  }));
  const directives = directivesOf(text);
  if (/escape\s*=\s*`/i.test(directives)) {
    throw new TaskError("its Dockerfile has another escape character: build it yourself, and set docker_image");
  }
  if (!steps.some(({ keyword }) => keyword === "FROM")) throw new TaskError("its Dockerfile has no FROM");
  // Every build of a task is given an argument BASE, which would replace the value of one that this Dockerfile has.
  const hasBase = steps.some(({ keyword, rest }) => keyword === "ARG" && /^BASE\b/.test(rest));
  const renamed = (step: Instruction) => ({
    ...step,
    rest: step.rest.replace(/(^|\$\{?)BASE\b/g, "$1OWN_BASE"),
    documents: step.documents.replace(/(\$\{?)BASE\b/g, "$1OWN_BASE"),
  });
  const moved = formatDockerfile(copyingFrom("environment", hasBase ? steps.map(renamed) : steps));
  return featureOfBuildKit(directives + moved) ? directives + moved : moved;
}
