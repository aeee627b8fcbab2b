import { existsSync } from "node:fs";
import { packagePath } from "../../../package.js";
import { withFrom } from "../../../sandbox/base-image.js";
import { formatDockerfile, type Instruction, parseDockerfile } from "../../../sandbox/dockerfile.js";
import { runtimeSource } from "../../../sandbox/runtime.js";
import type { VisibleTask } from "../../../task/task.js";
import { readTree } from "../../../tree/read.js";
import { type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import { copyingFrom } from "../dockerfile.js";
import { below } from "../files.js";

/** The start of a Dockerfile, the files that it copies, and the name of its last stage. */
export interface Stages {
  text: string;
  files: [string, TreeFile][];
  last: string;
}

const BASE = /\$(BASE\b|\{BASE\})/;

/** The stock image's Dockerfile and the task's own, as the stages of one. */
export function taskStages({ image, buildContext }: VisibleTask, debian: string): Stages {
  const context = withFrom(buildContext ?? new Map([["Dockerfile", textFile("")]]));
  const stockFolder = packagePath(`images/stock/${image}`);
  const usesStock = /^[\w-]+$/.test(image) && existsSync(stockFolder) && BASE.test(textOf(context));
  const stockFiles = usesStock ? readTree(stockFolder) : undefined;
  const stock = stockFiles && partOf(stockFiles, "stock", debian);
  const own = partOf(context, "task", stock?.last ?? image);
  const parts = stock ? [stock, own] : [own];
  return {
    text: formatDockerfile([...parts.flatMap(({ globals }) => globals), ...parts.flatMap(({ steps }) => steps)]),
    files: [...below("stock", stockFiles ?? new Map()), ...below("task", buildContext ?? new Map())],
    last: own.last,
  };
}

/** The stage that builds the sandbox's runtime, with its own Python, in /runtime. */
export function runtimeStage(debian: string): Stages {
  const { steps, last } = partOf(runtimeSource(), "runtime", debian);
  return { text: formatDockerfile(steps), files: below("runtime", runtimeSource()), last };
}

/** One Dockerfile's part, with its files in `folder` and `base` as the value of BASE. */
function partOf(
  context: Tree,
  folder: string,
  base: string,
): { globals: Instruction[]; steps: Instruction[]; last: string } {
  const all = copyingFrom(folder, parseDockerfile(textOf(context))).map((step) =>
    step.keyword === "FROM" ? { ...step, rest: step.rest.replace(BASE, () => base) } : step,
  );
  const isFrom = ({ keyword }: Instruction) => keyword === "FROM";
  const lastFrom = all.findLast(isFrom) as Instruction;
  const named = /\sAS\s+(\S+)$/i.exec(lastFrom.rest)?.[1];
  if (!named) lastFrom.rest += ` AS trap-${folder}`;
  return {
    globals: all.slice(0, all.findIndex(isFrom)).filter(({ rest }) => !/^BASE\b/.test(rest)),
    steps: all.slice(all.findIndex(isFrom)),
    last: named ?? `trap-${folder}`,
  };
}

function textOf(context: Tree): string {
  return String(context.get("Dockerfile")?.content);
}
