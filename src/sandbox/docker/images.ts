import type { Readable } from "node:stream";
import type Docker from "dockerode";
import PQueue from "p-queue";
import { pack } from "tar-stream";
import { InfrastructureError, TaskError } from "../../errors.js";
import { once, retry } from "../../retry.js";
import { hashTree, sha256 } from "../../tree/hash.js";
import type { Tree } from "../../tree/tree.js";
import { type Image, type ImageStore, imageFromConfig, type Recipe } from "../backend.js";
import { credentialsFor } from "./credentials.js";
import { type Engine, engineMessage, statusOf } from "./engine.js";

export const IMAGE_PREFIX = "trap-orchestrate/";

const PASSING_FAULT = new RegExp(
  [
    // A registry that is busy or failing.
    "toomanyrequests|too many requests|rate limit|(status|code|HTTP|from daemon):? (429|5\\d\\d)\\b|internal server error",
    "bad gateway|service unavailable|gateway time-?out",
    // The way to it.
    "timeout|timed out|deadline exceeded|connection (refused|reset)|temporary failure|server misbehaving|\\bEOF\\b",
    // An engine that is shutting down.
    "context canceled|transport is closing|no such container",
  ].join("|"),
  "i",
);

export class DockerImages implements ImageStore {
  readonly #made = new Map<string, Promise<Image>>();
  /** The groups that need each image, by its name. */
  readonly #groups = new Map<string, Set<string | undefined>>();
  /** The images that the engine did not have before, in the order in which they were made. */
  readonly #new = new Set<string>();
  readonly #removals = new Map<string, Promise<unknown>>();
  readonly #builds = new PQueue({ concurrency: 4 });

  constructor(
    private readonly engine: Engine,
    private readonly signal: AbortSignal,
  ) {}

  async find(reference: string): Promise<Image | undefined> {
    try {
      const { Id, Config, Created, RootFS, Os, Architecture } = await this.engine.call(
        `inspect ${reference}`,
        (abortSignal) => this.engine.docker.getImage(reference).inspect({ abortSignal } as object),
      );
      const identity = { id: Id, reference, layers: RootFS.Layers ?? [], os: Os, architecture: Architecture };
      return { ...imageFromConfig(identity, Config), createdMs: Date.parse(Created) || undefined };
    } catch (error) {
      if (statusOf(error) === 404) return undefined;
      if (statusOf(error) === 400) throw new TaskError(engineMessage(error));
      throw error;
    }
  }

  pull(reference: string): Promise<Image> {
    return this.#make(reference, reference, `pull ${reference}`, async () =>
      this.engine.docker.pull(reference, { authconfig: await credentialsFor(reference), abortSignal: this.signal }),
    );
  }

  build({ kind, context, base, runtime, offline, group }: Recipe): Promise<Image> {
    // With the base's time, since the leak scan takes all that is added to a stock image to be later than that image.
    const key = sha256(JSON.stringify([base?.contentId, base?.createdMs, runtime?.contentId, hashTree(context)]));
    const tag = `${IMAGE_PREFIX}${kind}:${key.slice(0, 32)}`;
    return this.#make(tag, group, `build the ${kind} image`, async () =>
      this.engine.docker.buildImage(archive(context), {
        t: tag,
        buildargs: { ...(base && { BASE: base.reference }), ...(runtime && { RUNTIME: runtime.reference }) },
        registryconfig: await credentialsForBases(context),
        forcerm: true,
        networkmode: offline ? "none" : await this.#buildNetwork(),
        abortSignal: this.signal,
      }),
    );
  }

  async free(group: string): Promise<void> {
    // An image goes before the one that it is built on.
    for (const reference of [...this.#new].reverse()) {
      const groups = this.#groups.get(reference);
      if (!groups?.delete(group) || groups.size > 0) continue;
      this.#new.delete(reference);
      this.#made.delete(reference);
      // The engine refuses for as long as a container of the image is still being removed.
      const remove = () =>
        this.engine.call(`remove ${reference}`, () => this.engine.docker.getImage(reference).remove());
      const removal = retry(remove, this.signal);
      this.#removals.set(
        reference,
        removal.catch(() => {}),
      );
      await removal;
    }
  }

  #make(
    reference: string,
    group: string | undefined,
    what: string,
    begin: () => Promise<NodeJS.ReadableStream>,
  ): Promise<Image> {
    this.#groups.set(reference, (this.#groups.get(reference) ?? new Set<string | undefined>()).add(group));
    return once(this.#made, reference, async () => {
      await this.#removals.get(reference);
      const existing = await this.find(reference);
      if (existing) return existing;
      await this.#builds.add(() => followProgress(what, begin));
      const image = await this.find(reference);
      if (!image) throw new InfrastructureError(`could not ${what}: the engine's answer was cut short`);
      this.#new.add(reference);
      return image;
    });
  }

  /** An engine that runs with no bridge can reach a package source only through the host's network. */
  async #buildNetwork(): Promise<string | undefined> {
    const networks = await this.engine.docker.listNetworks();
    return networks.some((network) => network.Driver === "bridge") ? undefined : "host";
  }
}

/**
 * Reads a build, pull or push to its end, and gives its last status line. dockerode's own reader takes an error entry
 * or a cut stream for success.
 */
export async function followProgress(what: string, begin: () => Promise<NodeJS.ReadableStream>): Promise<string> {
  let [log, pending, failure, status] = ["", "", "", ""];
  try {
    for await (const chunk of ((await begin()) as Readable).setEncoding("utf8")) {
      const lines = (pending + chunk).split("\n");
      pending = lines.pop() ?? "";
      for (const line of lines.filter((each) => each.trim())) {
        const entry: { stream?: string; status?: string; error?: string; errorDetail?: { message?: string } } =
          JSON.parse(line);
        log = (log + (entry.stream ?? "")).slice(-3000);
        status = entry.status ?? status;
        failure ||= entry.errorDetail?.message ?? entry.error ?? "";
      }
    }
  } catch (error) {
    const refused = error instanceof TaskError || (statusOf(error) !== undefined && !mayPass(engineMessage(error)));
    throw new (refused ? TaskError : InfrastructureError)(`could not ${what}: ${engineMessage(error)}`);
  }
  if (!failure) return status;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the engine colours a step's stderr.
  const plainLog = log.replace(/\u001b\[\d*m/g, "");
  throw new (mayPass(failure) ? InfrastructureError : TaskError)(`could not ${what}: ${failure}\n${plainLog}`.trim());
}

/**
 * Whether a failure is worth another try. The engine gives the same status for a registry's refusal as for its outage,
 * so only the words tell them apart. A step that exits with an error fails again, unless it was killed.
 */
function mayPass(message: string): boolean {
  const code = /returned a non-zero code: (\d+)$/.exec(message)?.[1];
  return code ? code === "137" || code === "143" : PASSING_FAULT.test(message);
}

/** The engine pulls what a Dockerfile starts from, by these credentials for each registry. */
async function credentialsForBases(context: Tree): Promise<Docker.RegistryConfig> {
  const bases = `${context.get("Dockerfile")?.content}`.matchAll(/^[ \t]*FROM[ \t]+(?:--\S+[ \t]+)*(\S*[/:@]\S*)/gim);
  const found = await Promise.all([...bases].map(([, base = ""]) => credentialsFor(base)));
  return Object.fromEntries(
    found.flatMap((each) => (each ? [[each.serveraddress, each]] : [])),
  ) as Docker.RegistryConfig;
}

/** Files are read as the engine takes them, so that a large context is never in memory whole. */
function archive(context: Tree): NodeJS.ReadableStream {
  const tar = pack();
  const addAll = async () => {
    for (const [name, { mode, content }] of context) {
      const header = { name, mtime: new Date(0), mode: mode === "100644" ? 0o644 : 0o755 };
      await new Promise((added) =>
        mode === "120000"
          ? tar.entry({ ...header, type: "symlink", linkname: content.toString() }, added)
          : tar.entry(header, content, added),
      );
    }
    tar.finalize();
  };
  addAll().catch((error) => tar.destroy(error));
  return tar as unknown as NodeJS.ReadableStream;
}
