import type { V1ContainerStatus, V1Pod } from "@kubernetes/client-node";
import { InfrastructureError, TaskError } from "../../errors.js";
import { platformOfPod } from "./platform.js";
import { SANDBOX } from "./pod.js";

export type Progress =
  | { state: "running" }
  /** `lacksRoom`: it would fit on a node if other pods went. `lacksNode`: nodes are ruled out by their labels. */
  | { state: "waiting"; reason: string; scheduled: boolean; lacksRoom: boolean; lacksNode: boolean }
  | { state: "failed"; error: Error };

const PULL_FAILURES = /^(ErrImagePull|ImagePullBackOff|RegistryUnavailable|CreateContainerError)$/;
const LASTING_FAILURES = /^(InvalidImageName|ErrImageNeverPull|CreateContainerConfigError)$/;
/** The kubelet's words for a pod that went past a storage limit of its own. */
const OWN_USE = /Usage of EmptyDir volume|ephemeral local storage usage exceeds|exceeded its local ephemeral storage/;

/** How far a new pod has come. */
export function progressOf(pod: V1Pod): Progress {
  const failed = (error: Error): Progress => ({ state: "failed", error });
  const lost = disruptionOf(pod);
  if (lost) return failed(new InfrastructureError(`a pod did not start: ${lost}`));
  if (sandboxOf(pod)?.state?.running) return { state: "running" };
  for (const { name, state } of [
    ...(pod.status?.initContainerStatuses ?? []),
    ...(pod.status?.containerStatuses ?? []),
  ]) {
    const { waiting, terminated } = state ?? {};
    const why = `a pod did not start: ${words(waiting ?? terminated)}`;
    if (LASTING_FAILURES.test(waiting?.reason ?? "")) return failed(new TaskError(why));
    if (PULL_FAILURES.test(waiting?.reason ?? "")) return failed(new InfrastructureError(why));
    if (terminated && (terminated.exitCode !== 0 || name === SANDBOX)) return failed(new InfrastructureError(why));
  }
  const refusal = pod.status?.conditions?.find(({ type, status }) => type === "PodScheduled" && status === "False");
  const said = words(refusal ?? sandboxOf(pod)?.state?.waiting) || "no node has started it";
  const lacksRoom = /Insufficient|Too many pods/.test(said);
  const lacksNode = !lacksRoom && said.includes("node affinity/selector");
  const reason = lacksNode ? `its images need a ${platformOfPod(pod)} node. ${said}` : said;
  return { state: "waiting", reason, scheduled: Boolean(pod.spec?.nodeName), lacksRoom, lacksNode };
}

/** What the cluster has done to a pod, if anything. Nothing that the pod can bring about by itself counts. */
export function disruptionOf(pod: V1Pod): string | undefined {
  const { status } = pod;
  const ended = sandboxOf(pod)?.state?.terminated;
  if (ranOutOfMemory(pod) || OWN_USE.test(status?.message ?? "")) return undefined;
  const target = status?.conditions?.find((each) => each.type === "DisruptionTarget" && each.status === "True");
  if (target) return words(target);
  if (pod.metadata?.deletionTimestamp) return "its pod was deleted";
  if (status?.reason) return words(status);
  return ended?.reason?.endsWith("Unknown") ? words(ended) : undefined;
}

export function ranOutOfMemory(pod: V1Pod): boolean {
  return sandboxOf(pod)?.state?.terminated?.reason === "OOMKilled";
}

export function hasEnded(pod: V1Pod): boolean {
  return pod.status?.phase === "Succeeded" || pod.status?.phase === "Failed";
}

/** The cluster marks a pod unready over its kubelet's head when it no longer hears from the node. */
export function isOnLostNode(pod: V1Pod): boolean {
  const ready = pod.status?.conditions?.find(({ type }) => type === "Ready");
  return Boolean(sandboxOf(pod)?.ready) && ready?.status === "False" && ready.reason !== "ReadinessGatesNotReady";
}

function sandboxOf(pod: V1Pod): V1ContainerStatus | undefined {
  return pod.status?.containerStatuses?.find(({ name }) => name === SANDBOX);
}

function words(state: { reason?: string; message?: string } | undefined): string {
  return [state?.reason, state?.message?.trim()].filter(Boolean).join(": ");
}
