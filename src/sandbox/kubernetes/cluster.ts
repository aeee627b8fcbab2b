import {
  ApiException,
  CoreV1Api,
  createConfiguration,
  type KubeConfig,
  ServerConfiguration,
  type V1Pod,
  type V1PodList,
  VersionApi,
} from "@kubernetes/client-node";
import { InfrastructureError, messageOf } from "../../errors.js";
import type { Access } from "./access.js";
import type { CredentialPlugin } from "./credential-plugin.js";

const ANSWER_MS = 60_000;

/** One namespace of a cluster: that of the kubeconfig's current context, or of the pod that this process runs in. */
export class Cluster {
  readonly config: KubeConfig;
  readonly server: string;
  readonly namespace: string;
  readonly #plugin: CredentialPlugin | undefined;
  readonly #core: CoreV1Api;
  readonly #version: VersionApi;

  constructor({ config, plugin }: Access) {
    this.config = config;
    this.#plugin = plugin;
    this.server = config.getCurrentCluster()?.server ?? "";
    this.namespace = config.getContextObject(config.getCurrentContext())?.namespace ?? "default";
    const configuration = createConfiguration({
      baseServer: new ServerConfiguration(this.server, {}),
      authMethods: { default: config },
      promiseMiddleware: [
        {
          pre: async (request) => {
            request.setSignal(AbortSignal.timeout(ANSWER_MS));
            return request;
          },
          post: async (response) => response,
        },
      ],
    });
    this.#core = new CoreV1Api(configuration);
    this.#version = new VersionApi(configuration);
  }

  /** Makes a request. If the cluster refuses a plugin's credential, it is made once more with a new one. */
  async withCredential<T>(request: () => Promise<T>): Promise<T> {
    const used = await this.#plugin?.credential();
    try {
      return await request();
    } catch (error) {
      if (!used || !(error instanceof ApiException && error.code === 401)) throw error;
      this.#plugin?.forget(used);
      return request();
    }
  }

  async version(): Promise<string> {
    return (await this.#call("ask the cluster its version", () => this.#version.getCode())).gitVersion;
  }

  async create(body: V1Pod): Promise<void> {
    await this.#call("create a pod", () => this.#core.createNamespacedPod({ namespace: this.namespace, body }));
  }

  list(selector: { labelSelector: string } | { fieldSelector: string }): Promise<V1PodList> {
    return this.#call("list pods", () => this.#core.listNamespacedPod({ namespace: this.namespace, ...selector }));
  }

  /** By a list, so that the role needs no `get`. */
  async find(name: string): Promise<V1Pod | undefined> {
    return (await this.list({ fieldSelector: `metadata.name=${name}` })).items[0];
  }

  /** With no grace period, so that its share of a quota is free at once. */
  async remove(name: string): Promise<void> {
    const request = { namespace: this.namespace, name, gracePeriodSeconds: 0 };
    await this.#call("delete a pod", () => this.#core.deleteNamespacedPod(request)).catch((error) => {
      if (refusalOf(error) !== 404) throw error;
    });
  }

  /** Makes a failure an `InfrastructureError` in the cluster's own words. */
  #call<T>(what: string, request: () => Promise<T>): Promise<T> {
    return this.withCredential(request).catch((error) => {
      throw new InfrastructureError(`could not ${what}: ${reasonOf(error)}`, { cause: error });
    });
  }
}

/** The HTTP status with which the cluster refused a call, if it answered at all. */
export function refusalOf(error: unknown): number | undefined {
  const cause = error instanceof Error ? error.cause : undefined;
  return cause instanceof ApiException ? cause.code : undefined;
}

export function reasonOf(error: unknown): string {
  if (!(error instanceof ApiException)) return messageOf(error);
  if (error.code === 401) return "the cluster refused the credentials";
  try {
    return (typeof error.body === "string" ? JSON.parse(error.body) : error.body).message ?? `status ${error.code}`;
  } catch {
    return `status ${error.code}`;
  }
}
