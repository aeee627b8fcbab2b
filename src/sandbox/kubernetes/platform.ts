import type { V1Pod } from "@kubernetes/client-node";
import { TaskError } from "../../errors.js";
import type { ContainerSpec, Image } from "../backend.js";

/** The kubelet gives every node these labels, in the words that images use. */
const [OS, ARCHITECTURE] = ["kubernetes.io/os", "kubernetes.io/arch"];

function nameOf({ os, architecture }: Image): string {
  return `${os}/${architecture}`;
}

/** The selector of the nodes that can run all of a pod's images. Throws a `TaskError` if no node ever could. */
export function nodesFor(runtime: Image, { image, shared }: ContainerSpec): Record<string, string> {
  for (const each of shared ? [image, shared.image] : [image]) {
    // There are no 32-bit x86 nodes, and 64-bit ones run such an image.
    const needed = nameOf(each).replace(/\/386$/, "/amd64");
    if (needed === nameOf(runtime)) continue;
    throw new TaskError(
      `${each.reference} is for ${nameOf(each)}, and the runtime in its pod was built for ${nameOf(runtime)}, so no ` +
        `node can run both. Push the images from a ${needed} engine.`,
    );
  }
  return { [OS]: runtime.os, [ARCHITECTURE]: runtime.architecture };
}

export function platformOfPod({ spec }: V1Pod): string {
  return `${spec?.nodeSelector?.[OS]}/${spec?.nodeSelector?.[ARCHITECTURE]}`;
}
