import { InfrastructureError, messageOf } from "../../errors.js";
import type { Image, ImageStore } from "../backend.js";
import { type Credentials, credentialsFor } from "./credentials.js";
import { Engine } from "./engine.js";
import { DockerImages } from "./images.js";
import { followProgress } from "./progress.js";

/** A Docker engine that only makes images, and pushes them for others to run. */
export class Publisher {
  readonly images: ImageStore;

  private constructor(
    private readonly engine: Engine,
    private readonly signal: AbortSignal,
  ) {
    this.images = new DockerImages(engine, signal);
  }

  static async connect(signal: AbortSignal): Promise<Publisher> {
    return new Publisher(await Engine.connect(), signal);
  }

  /** Pushes the image, unless the registry has it under `tag` already. Gives its reference by digest. */
  async push(image: Image, repository: string, tag?: string): Promise<string> {
    const credentials = (await credentialsFor(repository)) ?? {};
    // A second tag, made from the image's id, tells which image the first one stands for.
    const idTag = `id-${image.id.replace(/^sha256:/, "").slice(0, 32)}`;
    const tags = tag ? [idTag, tag] : [idTag];
    const known = await Promise.all(tags.map((each) => this.#digestOf(`${repository}:${each}`, credentials)));
    if (known[0] && known[0] === known.at(-1)) return `${repository}@${known[0]}`;
    let digest = "";
    for (const each of tags) digest = await this.#pushAs(image, repository, each, credentials);
    return `${repository}@${digest}`;
  }

  close(): void {
    this.engine.close();
  }

  /** The engine asks, since it is the one that has been told which certificates and proxies the registry needs. */
  #digestOf(name: string, authconfig: Partial<Credentials>): Promise<string | undefined> {
    const ask = (abortSignal: AbortSignal) =>
      this.engine.docker.getImage(name).distribution({ authconfig, abortSignal } as object);
    return this.engine.call(`look for ${name}`, ask).then(
      ({ Descriptor }) => Descriptor.digest,
      () => undefined,
    );
  }

  async #pushAs(image: Image, repo: string, tag: string, authconfig: Partial<Credentials>): Promise<string> {
    const { docker } = this.engine;
    const name = `${repo}:${tag}`;
    await this.engine.call(`tag ${name}`, () => docker.getImage(image.id).tag({ repo, tag }));
    try {
      const begin = () => docker.getImage(name).push({ authconfig, abortSignal: this.signal } as object);
      const digest = /digest: (sha256:[0-9a-f]{64})/.exec(await followProgress(`push ${name}`, begin))?.[1];
      if (!digest) throw new InfrastructureError(`could not push ${name}: the engine's answer was cut short`);
      return digest;
    } catch (error) {
      // A registry that is down or busy is worth another try. One that refuses us is not.
      const refused = /denied|unauthorized|no basic auth credentials|authentication required/i.test(messageOf(error));
      throw refused ? error : new InfrastructureError(messageOf(error));
    } finally {
      // The tag would keep `clean` from removing the image. An image known only by its id would go with its last tag.
      const named = !image.id.includes(image.reference);
      if (named) await this.engine.call(`untag ${name}`, () => docker.getImage(name).remove()).catch(() => {});
    }
  }
}
