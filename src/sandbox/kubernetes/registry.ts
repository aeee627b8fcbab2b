import { z } from "zod";
import { InfrastructureError, messageOf, TaskError } from "../../errors.js";
import { sha256 } from "../../tree/hash.js";
import { type Image, imageFromConfig } from "../backend.js";
import { type Credentials, credentialsFor } from "../docker/credentials.js";

const MANIFESTS = [
  "application/vnd.docker.distribution.manifest.v2+json",
  "application/vnd.docker.distribution.manifest.list.v2+json",
  "application/vnd.oci.image.manifest.v1+json",
  "application/vnd.oci.image.index.v1+json",
].join(", ");

const digest = z.object({ digest: z.string().regex(/^\w+:\w+$/) });
const platform = z.object({ os: z.string(), architecture: z.string() });
const entry = digest.extend({ platform: platform.optional() });
const manifestSchema = z.union([z.object({ config: digest }), z.object({ manifests: z.array(entry) })]);
const configSchema = platform.extend({
  rootfs: z.object({ diff_ids: z.array(z.string()).nullish() }),
  config: z.any(),
});

type Read = (path: string) => Promise<string | undefined>;

/** Reads a tagged image's settings straight from its registry, for a controller that has no engine to ask. */
export async function readPushedImage(
  repository: string,
  tag: string,
  signal: AbortSignal,
): Promise<{ image: Image; byDigest: string } | undefined> {
  try {
    const read = await reader(repository, AbortSignal.any([signal, AbortSignal.timeout(120_000)]));
    const top = await read(`manifests/${tag}`);
    if (!top) return undefined;
    let manifest = manifestSchema.parse(JSON.parse(top));
    while ("manifests" in manifest) {
      // What BuildKit attests about an image is listed beside it, for the OS "unknown".
      const listed = manifest.manifests.find((each) => each.platform?.os !== "unknown");
      if (!listed) throw new TaskError("its index lists no image");
      manifest = await readAs(manifestSchema, read, `manifests/${listed.digest}`);
    }
    const id = manifest.config.digest;
    const { config, rootfs, ...builtFor } = await readAs(configSchema, read, `blobs/${id}`);
    const byDigest = `${repository}@sha256:${sha256(top)}`;
    const identity = { id, reference: byDigest, layers: rootfs.diff_ids ?? [], ...builtFor };
    return { image: imageFromConfig(identity, config), byDigest };
  } catch (error) {
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const Kind = error instanceof TaskError ? TaskError : InfrastructureError;
    throw new Kind(`could not read ${repository}:${tag}: ${messageOf(cause)}`);
  }
}

async function readAs<T extends z.ZodType>(schema: T, read: Read, path: string): Promise<z.output<T>> {
  const text = await read(path);
  if (text === undefined) throw new TaskError(`the registry lacks a part of it, ${path}`);
  return schema.parse(JSON.parse(text));
}

/** Gives the text at a path of the repository, or undefined if there is none. */
async function reader(repository: string, signal: AbortSignal): Promise<Read> {
  const [host = "", ...folders] = repository.split("/");
  const credentials = await credentialsFor(repository);
  // As with Docker, only a registry on loopback is spoken to without TLS.
  const scheme = /^(localhost|127(\.\d+){3}|\[::1\])(:|$)/.test(host) ? "http" : "https";
  const root = `${scheme}://${host === "docker.io" ? "registry-1.docker.io" : host}/v2/${folders.join("/")}`;
  const headers = new Headers({ accept: MANIFESTS });
  return async (path) => {
    let response = await fetch(`${root}/${path}`, { headers, signal });
    if (response.status === 401) {
      headers.set(
        "authorization",
        await authorize(response.headers.get("www-authenticate") ?? "", credentials, signal),
      );
      response = await fetch(`${root}/${path}`, { headers, signal });
    }
    return response.status === 404 ? undefined : textOf(response);
  };
}

/** Answers a registry's challenge: with the password, or with a token got for it. */
async function authorize(
  challenge: string,
  credentials: Credentials | undefined,
  signal: AbortSignal,
): Promise<string> {
  const basic = `Basic ${Buffer.from(`${credentials?.username}:${credentials?.password}`).toString("base64")}`;
  if (!/^bearer /i.test(challenge)) return basic;
  const { realm, ...query } = Object.fromEntries(
    [...challenge.matchAll(/(\w+)="([^"]*)"/g)].map((each) => each.slice(1)),
  );
  const refresh = {
    grant_type: "refresh_token",
    client_id: "trap-orchestrate",
    refresh_token: credentials?.identitytoken,
  };
  const response = await (refresh.refresh_token
    ? fetch(realm, { method: "POST", body: new URLSearchParams({ ...query, ...refresh }), signal })
    : fetch(`${realm}?${new URLSearchParams(query)}`, {
        headers: credentials ? { authorization: basic } : {},
        signal,
      }));
  const { token, access_token } = JSON.parse(await textOf(response));
  return `Bearer ${token ?? access_token}`;
}

async function textOf(response: Response): Promise<string> {
  const text = await response.text();
  if (response.ok) return text;
  const Kind = response.status === 401 || response.status === 403 ? TaskError : InfrastructureError;
  throw new Kind(`the registry answered ${response.status}: ${text.slice(0, 300).trim()}`);
}
