import { expect } from "vitest";
import { sha256 } from "../../src/tree/hash.js";

const MANIFEST = "application/vnd.oci.image.manifest.v1+json";
const INDEX = "application/vnd.oci.image.index.v1+json";

/** A repository of an open registry on loopback, in which a test rewrites what an engine has pushed. */
export class Repository {
  readonly #root: string;

  constructor(name: string) {
    this.#root = `http://${name.replace("/", "/v2/")}`;
  }

  async recipeTags(): Promise<string[]> {
    return (await this.#read("tags/list")).tags.filter((tag: string) => tag.startsWith("recipe-"));
  }

  /** Makes the tag an OCI index: an attestation, then its image once for each architecture, as if built for that. */
  async makeIndex(tag: string, architectures: string[]): Promise<void> {
    const manifest = await this.#read(`manifests/${tag}`);
    const config = await this.#read(`blobs/${manifest.config.digest}`);
    const attestation = {
      os: "unknown",
      architecture: "unknown",
      config: {},
      rootfs: { type: "layers", diff_ids: [] },
    };
    const manifests = [await this.#putImage(attestation, [])];
    const layers = manifest.layers.map((layer: { mediaType: string }) => ({
      ...layer,
      mediaType: `application/vnd.oci.image.layer.v1.tar${layer.mediaType.endsWith("gzip") ? "+gzip" : ""}`,
    }));
    for (const architecture of architectures) manifests.push(await this.#putImage({ ...config, architecture }, layers));
    await this.#putManifest({ mediaType: INDEX, manifests }, tag);
  }

  async #putImage(settings: { os: string; architecture: string }, layers: object[]): Promise<object> {
    const body = JSON.stringify(settings);
    const config = descriptorOf("application/vnd.oci.image.config.v1+json", body);
    const upload = (await this.#ask("blobs/uploads/", { method: "POST" })).headers.get("location");
    await this.#ask(`${upload}&digest=${config.digest}`, { method: "PUT", body: Buffer.from(body) });
    const platform = { os: settings.os, architecture: settings.architecture };
    return { ...(await this.#putManifest({ mediaType: MANIFEST, config, layers })), platform };
  }

  async #putManifest(manifest: { mediaType: string; [field: string]: unknown }, tag?: string): Promise<object> {
    const body = JSON.stringify({ schemaVersion: 2, ...manifest });
    const descriptor = descriptorOf(manifest.mediaType, body);
    const headers = { "content-type": manifest.mediaType };
    await this.#ask(`manifests/${tag ?? descriptor.digest}`, { method: "PUT", headers, body });
    return descriptor;
  }

  async #read(path: string) {
    const headers = { accept: `${MANIFEST}, application/vnd.docker.distribution.manifest.v2+json` };
    return JSON.parse(await (await this.#ask(path, { headers })).text());
  }

  async #ask(path: string, request: RequestInit): Promise<Response> {
    const response = await fetch(new URL(path, `${this.#root}/`), request);
    expect(response.ok, await response.clone().text()).toBe(true);
    return response;
  }
}

function descriptorOf(mediaType: string, body: string) {
  return { mediaType, digest: `sha256:${sha256(body)}`, size: Buffer.byteLength(body) };
}
