import { setTimeout as sleep } from "node:timers/promises";
import type { V1Pod } from "@kubernetes/client-node";
import { InfrastructureError, messageOf, TaskError } from "../../errors.js";
import type { Shortage } from "../backend.js";
import type { Attachment } from "./attach.js";
import { type Cluster, refusalOf } from "./cluster.js";
import { disruptionOf, hasEnded, isOnLostNode, progressOf, ranOutOfMemory } from "./status.js";
import type { PodWatch } from "./watch.js";

/** How long the kubelet may take to report a pod whose stream has ended. */
const REPORT_MS = 60_000;
const LOST_NODE = "its node no longer reports";

/** The waits in a pod's life: for a quota, for a node, and for word of how it ended. */
export class Pods {
  #waitingForQuota = 0;
  readonly #warned = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    private readonly watch: PodWatch,
    private readonly patienceS: number,
    private readonly onShortage: (shortage: Shortage) => void,
  ) {}

  /** Waits for as long as other pods fill the namespace's quota. */
  async create(pod: V1Pod, signal: AbortSignal): Promise<void> {
    for (let since = Date.now(); ; ) {
      signal.throwIfAborted();
      try {
        return await this.cluster.create(pod);
      } catch (error) {
        const [status, reason] = [refusalOf(error), messageOf(error)];
        if (!/exceeded quota|status unknown for quota|fulfilled on resourcequotas/.test(reason)) {
          throw status === 400 || status === 403 || status === 422 ? new TaskError(reason) : error;
        }
        // With nothing in use, there is nothing whose end would make room.
        if (/used: .*=[1-9].*, limited: /.test(reason)) since = Date.now();
        if (this.#outOfPatience(since)) throw new TaskError(reason);
        this.#reportShortage(reason);
      }
      // However many wait, together they ask about ten times a second at most.
      const pause = (300 + 100 * ++this.#waitingForQuota) * (0.5 + Math.random());
      await sleep(pause, undefined, { signal }).finally(() => this.#waitingForQuota--);
    }
  }

  async untilRunning(name: string, signal: AbortSignal): Promise<void> {
    for (let since = Date.now(), wasScheduled = false; ; await this.watch.change(name)) {
      signal.throwIfAborted();
      const pod = this.watch.latest(name);
      if (pod === null) throw new InfrastructureError("a pod was deleted before it had started");
      const progress = progressOf(pod ?? {});
      if (progress.state === "running") return;
      if (progress.state === "failed") throw progress.error;
      const { reason, scheduled, lacksRoom, lacksNode } = progress;
      if (lacksRoom) this.#reportShortage(reason);
      if (lacksNode) this.#warnOnce("a pod waits for a node to join the cluster", reason);
      if (scheduled !== wasScheduled || (lacksRoom && this.watch.placed > 0)) since = Date.now();
      wasScheduled = scheduled;
      if (!this.#outOfPatience(since)) continue;
      if (pod && !scheduled) throw new TaskError(`a pod could not be scheduled in ${this.patienceS} s: ${reason}`);
      throw new InfrastructureError(`a pod did not start in ${this.patienceS} s: ${reason}`);
    }
  }

  /** The stream to a lost node would stay open and silent, which looks like an agent that takes its time. */
  endWhenLost(name: string, attachment: Attachment): void {
    this.watch.onChange(name, (pod) => {
      if (pod === null || (pod && isOnLostNode(pod))) attachment.close();
    });
  }

  /** Why a pod stopped answering, unless that is its own doing. */
  async outsideCause(name: string, attachment: Attachment): Promise<string | undefined> {
    try {
      const pod = await this.#lastReport(name, attachment);
      if (!pod) return "its pod was deleted";
      const { ending } = attachment;
      if (isOnLostNode(pod) || (ending === "container" && !hasEnded(pod) && !disruptionOf(pod))) return LOST_NODE;
      return disruptionOf(pod) ?? (ending === "connection" ? "the connection to its pod was cut" : undefined);
    } catch (error) {
      return messageOf(error);
    }
  }

  async outOfMemory(name: string, attachment: Attachment): Promise<boolean> {
    return ranOutOfMemory((await this.#lastReport(name, attachment).catch(() => undefined)) ?? {});
  }

  /** A container's stream ends before the kubelet says why. */
  async #lastReport(name: string, attachment: Attachment): Promise<V1Pod | undefined> {
    for (const end = Date.now() + REPORT_MS; ; await this.watch.change(name)) {
      const pod = await this.cluster.find(name);
      if (!pod || attachment.ending !== "container" || hasEnded(pod) || disruptionOf(pod) || Date.now() > end)
        return pod;
    }
  }

  #reportShortage(reason: string): void {
    this.#warnOnce("the cluster is short of room, so the run waits for it", reason);
    this.onShortage({ reason, placed: this.watch.placed, patienceS: this.patienceS });
  }

  #warnOnce(what: string, reason: string): void {
    if (!this.#warned.has(what)) process.emitWarning(`${what}: ${reason}`);
    this.#warned.add(what);
  }

  #outOfPatience(since: number): boolean {
    return Date.now() - since > this.patienceS * 1000;
  }
}
