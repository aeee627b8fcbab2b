import { once } from "../../retry.js";
import type { SharedFolder } from "../backend.js";
import { type Engine, statusOf } from "./engine.js";

/**
 * Lets containers share a folder of another image, with one copy for the whole run. The copy is the volume of a
 * container that is never started. That has the run's labels, so it and its volume are removed as any other is.
 */
export class SharedVolumes {
  readonly #holders = new Map<string, Promise<string>>();

  constructor(
    private readonly engine: Engine,
    private readonly labels: Record<string, string>,
  ) {}

  /** The id of the container to take the volume from. */
  async holderOf(folder: SharedFolder): Promise<string> {
    const { engine } = this;
    const id = await once(this.#holders, folder.image.id, () => this.#create(folder));
    // `docker container prune` removes a container that isn't running.
    await engine
      .call("find the agent's files", (abortSignal) => engine.docker.getContainer(id).inspect({ abortSignal }))
      .catch((error) => {
        if (statusOf(error) === 404) this.#holders.delete(folder.image.id);
        throw error;
      });
    return id;
  }

  async #create({ image, path }: SharedFolder): Promise<string> {
    const { engine } = this;
    const settings = {
      Image: image.id,
      Entrypoint: ["true"],
      Volumes: { [path]: {} },
      Labels: this.labels,
      HostConfig: { NetworkMode: "none" },
    };
    return (await engine.call("copy the agent's files", (signal) => engine.create(settings, signal))).Id;
  }
}
