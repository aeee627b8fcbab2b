import { randomBytes } from "node:crypto";
import { setMaxListeners } from "node:events";
import { InputError, messageOf, NoEngineError } from "../../errors.js";
import { abortable, retry } from "../../retry.js";
import {
  type Backend,
  type Container,
  type ContainerSpec,
  OWNER_LABEL,
  POOL_LABEL,
  RUN_LABEL,
  type SandboxOptions,
  type Shortage,
} from "../backend.js";
import { THIS_PROCESS } from "../owner.js";
import { runtimeImage } from "../runtime.js";
import { loadAccess } from "./access.js";
import { Attachment } from "./attach.js";
import { Cluster } from "./cluster.js";
import { ClusterImages, checkRegistry } from "./images.js";
import { nodesFor } from "./platform.js";
import { podFor } from "./pod.js";
import { Pods } from "./pods.js";
import { sweepDeadRuns } from "./sweep.js";
import { PodWatch } from "./watch.js";

export async function openKubernetes({ registry, runtime }: SandboxOptions, runId: string): Promise<Backend> {
  const prefix = checkRegistry(registry);
  const patienceS = readPatience();
  const cluster = new Cluster(loadAccess());
  const [kubernetes] = await Promise.all([cluster.version(), sweepDeadRuns(cluster)]).catch((error) => {
    throw new NoEngineError(`the Kubernetes cluster at ${cluster.server} can't be used: ${messageOf(error)}`);
  });
  return new KubernetesBackend(
    cluster,
    await ClusterImages.open(prefix),
    { kubernetes },
    { runId, runtime, patienceS },
  );
}

/** How long a pod may wait for a node, its image or its controller. */
function readPatience(): number {
  const text = process.env.TRAP_ORCHESTRATE_POD_WAIT_S || "300";
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InputError(`TRAP_ORCHESTRATE_POD_WAIT_S: expected a whole number of seconds above 0, and got ${text}`);
}

class KubernetesBackend implements Backend {
  onShortage: ((shortage: Shortage) => void) | undefined;
  readonly #id = randomBytes(6).toString("hex");
  readonly #closed = new AbortController();
  readonly #watch: PodWatch;
  readonly #pods: Pods;
  readonly #attachments = new Map<string, Attachment>();
  /** Starts and removals under way. */
  readonly #pending = new Set<Promise<unknown>>();
  #made = 0;

  constructor(
    private readonly cluster: Cluster,
    readonly images: ClusterImages,
    readonly versions: Record<string, string>,
    private readonly settings: { runId: string; runtime: string | undefined; patienceS: number },
  ) {
    setMaxListeners(0, this.#closed.signal);
    this.#watch = new PodWatch(cluster, `${POOL_LABEL}=${this.#id}`, this.#closed.signal);
    this.#pods = new Pods(cluster, this.#watch, settings.patienceS, (shortage) => this.onShortage?.(shortage));
  }

  start(spec: ContainerSpec, cancel?: AbortSignal): Promise<Container> {
    return this.#track(this.#start(spec, AbortSignal.any([this.#closed.signal, ...(cancel ? [cancel] : [])])));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#closed.abort();
    this.images.close();
    for (const name of this.#attachments.keys()) void this.#remove(name);
    while (this.#pending.size > 0) await Promise.allSettled(this.#pending);
    // A pod whose creation was never answered, or whose deletion failed, is found by its label.
    const sweep = async () => {
      const { items } = await this.cluster.list({ labelSelector: `${POOL_LABEL}=${this.#id}` });
      await Promise.all(items.map(({ metadata }) => this.cluster.remove(metadata?.name ?? "")));
    };
    await retry(sweep, undefined, [250, 1000]).catch(() => {});
  }

  async #start(spec: ContainerSpec, signal: AbortSignal): Promise<Container> {
    const { images, settings } = this;
    const runtime = await abortable(runtimeImage(images), signal);
    const nodeSelector = nodesFor(runtime, spec);
    const shared = spec.shared && images.byDigest(spec.shared.image);
    const pushed = Promise.all([images.byDigest(spec.image), images.byDigest(runtime), shared]);
    const [image, initImage, sharedImage] = await abortable(pushed, signal);
    const init = { image: initImage, command: [...runtime.command, "isolate"] };
    const name = `trap-${this.#id}-${++this.#made}`;
    const labels = { [RUN_LABEL]: settings.runId, [OWNER_LABEL]: THIS_PROCESS, [POOL_LABEL]: this.#id };
    const { runtime: runtimeClass, patienceS } = settings;
    this.#watch.follow(name);
    try {
      await this.#pods.create(
        podFor(spec, { name, labels, image, init, sharedImage, nodeSelector, runtimeClass, patienceS }),
        signal,
      );
      await this.#pods.untilRunning(name, signal);
      const attachment = await Attachment.open(this.cluster, name, signal);
      this.#attachments.set(name, attachment);
      this.#pods.endWhenLost(name, attachment);
      signal.throwIfAborted();
      let removal: Promise<void> | undefined;
      return {
        stdout: attachment.stdout,
        write: (data) => attachment.write(data),
        stderr: () => attachment.stderr,
        outsideCause: () => this.#pods.outsideCause(name, attachment),
        outOfMemory: () => this.#pods.outOfMemory(name, attachment),
        remove: () => {
          removal ??= this.#remove(name);
          return removal;
        },
      };
    } catch (error) {
      void this.#remove(name);
      throw error;
    }
  }

  #remove(name: string): Promise<void> {
    this.#attachments.get(name)?.close();
    this.#attachments.delete(name);
    this.#watch.forget(name);
    return this.#track(retry(() => this.cluster.remove(name), this.#closed.signal)).catch(() => {});
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }
}
