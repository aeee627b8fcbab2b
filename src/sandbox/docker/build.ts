import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type Docker from "dockerode";
import { pack } from "tar-stream";
import { messageOf, TaskError } from "../../errors.js";
import { contentOf } from "../../tree/lazy-file.js";
import type { Tree } from "../../tree/tree.js";
import type { Recipe } from "../backend.js";
import { dockerfileIn, featureOfBuildKit, type Instruction, parseDockerfile } from "../dockerfile.js";
import { openSession, StepLogs } from "./buildkit.js";
import { credentialsFor } from "./credentials.js";
import { type Engine, statusOf } from "./engine.js";
import { followProgress } from "./progress.js";
import { proxyArguments } from "./proxies.js";

/** Engine 20.10 has a BuildKit that knows `--mount` and `--chmod`, but neither here-documents nor `--link`. */
const FULL_SYNTAX_SINCE = 23;
const NOT_UNDERSTOOD = /^.*(parse error|unknown (instruction|flag)|unsupported|only supports|build error)/i;
const NO_SUCH_ROUTE = [400, 403, 404, 405, 501];

/**
 * Uses BuildKit only for a Dockerfile that needs it. What the classic builder makes goes with its image, whereas
 * BuildKit keeps the context and the layers in a cache that isn't ours to empty.
 */
export async function buildImage(engine: Engine, recipe: Recipe, tag: string, abortSignal: AbortSignal): Promise<void> {
  const { kind, context, base, runtime, offline } = recipe;
  const what = `build the ${kind} image`;
  const dockerfile = dockerfileIn(context);
  const steps = parseDockerfile(dockerfile);
  const inherited = parseDockerfile(base?.triggers.join("\n") ?? "");
  const options = {
    t: tag,
    buildargs: {
      ...(offline ? {} : proxyArguments(engine.host, [...inherited, ...steps])),
      ...(base && { BASE: base.reference }),
      ...(runtime && { RUNTIME: runtime.reference }),
    },
    forcerm: true,
    networkmode: offline ? "none" : await buildNetwork(engine),
    abortSignal,
  };
  const withOwnBuilder = () =>
    followProgress(what, async () => {
      const registryconfig = await credentialsForBases(steps);
      return engine.docker.buildImage(archive(context), { ...options, registryconfig });
    });

  const feature = featureOfBuildKit(dockerfile);
  if (!feature) return void (await withOwnBuilder());
  const info = await engine.call("ask the engine about itself", () => engine.docker.info());
  const podman = "BuildahVersion" in info;
  try {
    // Podman has one builder, which knows much of BuildKit's syntax.
    await (podman ? withOwnBuilder() : withBuildKit(engine, what, context, options));
  } catch (error) {
    const hasNone = NO_SUCH_ROUTE.includes(statusOf(error) ?? 0);
    const isOld = podman || Number.parseInt(info.ServerVersion, 10) < FULL_SYNTAX_SINCE;
    if (!hasNone && !(isOld && NOT_UNDERSTOOD.test(messageOf(error)))) throw error;
    const needs = `its Dockerfile has ${feature}, which needs BuildKit as of Docker Engine ${FULL_SYNTAX_SINCE}`;
    const has = `this is ${podman ? "Podman" : "Engine"} ${info.ServerVersion}${hasNone ? ", without BuildKit" : ""}`;
    throw new TaskError(
      `could not ${what}: ${needs}, and ${has}\n${messageOf(error).replace(`could not ${what}: `, "")}`,
    );
  }
}

async function withBuildKit(engine: Engine, what: string, context: Tree, options: Docker.ImageBuildOptions) {
  using session = await openSession(engine, () => archive(context));
  const { abortSignal } = options;
  const call = { path: "/build?", method: "POST", isStream: true, statusCodes: { 200: true }, abortSignal };
  const request = { ...call, options: { ...options, ...session.options }, file: Readable.from([]) };
  await followProgress(what, () => engine.dial(request), new StepLogs()).catch((error) => {
    throw session.failure ?? error;
  });
}

/** An engine that runs with no bridge can reach a package source only through the host's network. */
async function buildNetwork(engine: Engine): Promise<string | undefined> {
  const networks = await engine.call("list the engine's networks", () => engine.docker.listNetworks());
  return networks.some((network) => network.Driver === "bridge") ? undefined : "host";
}

/** The engine pulls what a Dockerfile starts from, by these credentials for each registry. */
async function credentialsForBases(steps: readonly Instruction[]): Promise<Docker.RegistryConfig> {
  const bases = steps.flatMap(({ keyword, rest }) => (keyword === "FROM" && /^\S*[/:@]\S*/.exec(rest)?.[0]) || []);
  const found = await Promise.all(bases.map((base) => credentialsFor(base)));
  return Object.fromEntries(
    found.flatMap((each) => (each ? [[each.serveraddress, each]] : [])),
  ) as Docker.RegistryConfig;
}

/** Files are read as the engine takes them, so that neither a context nor a large file is ever in memory whole. */
function archive(context: Tree): Readable {
  const tar = pack();
  const addAll = async () => {
    for (const [name, file] of context) {
      const header = { name, mtime: new Date(0), mode: file.mode === "100644" ? 0o644 : 0o755 };
      const { size, chunks } = contentOf(file);
      if (file.mode === "120000") tar.entry({ ...header, type: "symlink", linkname: file.content.toString() });
      else await pipeline(chunks, tar.entry({ ...header, size }));
    }
    tar.finalize();
  };
  addAll().catch((error) => tar.destroy(error));
  return tar as unknown as Readable;
}
