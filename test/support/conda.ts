import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../../src/package.js";
import { baseImage, FROM_BASE, LOCAL_DEBIAN } from "../../src/sandbox/base-image.js";
import { DockerImages } from "../../src/sandbox/docker/images.js";
import { sha256 } from "../../src/tree/hash.js";
import { type Tree, textFile } from "../../src/tree/tree.js";
import { withEngine } from "./engine.js";
import { scratch } from "./scratch.js";

/** Where the environment lies in the image. */
export const CONDA_PREFIX = "/opt/env";

export interface CondaOptions {
  /** The stock image of a task, or Debian with no Python of its own. */
  base?: "python" | "debian";
  /** Whether the environment's programs come first on PATH. */
  onPath?: boolean;
}

/** For the interop tests: the name of a local image that has these packages of conda-forge. Needs `micromamba`. */
export async function condaImage(packages: string[], { base = "python", onPath = false }: CondaOptions = {}) {
  const path = onPath ? `ENV PATH=${CONDA_PREFIX}/bin:$PATH\n` : "";
  const context: Tree = new Map([
    ["Dockerfile", textFile(`${FROM_BASE}ADD env.tar ${CONDA_PREFIX}\n${path}`)],
    ["env.tar", { mode: "100644", content: await packedEnvironment(packages) }],
  ]);
  return withEngine(async (engine) => {
    const images = new DockerImages(engine, new AbortController().signal);
    const from =
      base === "python"
        ? await baseImage(images, "python")
        : ((await images.find(LOCAL_DEBIAN)) ?? (await images.pull("debian:bookworm-slim")));
    return (await images.build({ kind: "conda", context, base: from })).reference;
  });
}

/** The archive is kept, so that the same packages give the same bytes, and the engine finds the image that it has. */
async function packedEnvironment(packages: string[]): Promise<Buffer> {
  const archive = packagePath(`.cache/conda-${sha256(packages.join(" ")).slice(0, 12)}.tar`);
  if (!existsSync(archive)) {
    const [folder, partial] = [join(scratch(), "env"), `${archive}.${process.pid}`];
    const place = ["--prefix", folder, "--relocate-prefix", CONDA_PREFIX];
    await execa("micromamba", ["create", "--yes", "--quiet", ...place, "--channel", "conda-forge", ...packages]);
    mkdirSync(dirname(archive), { recursive: true });
    await execa("tar", ["--create", "--file", partial, "--owner=0", "--group=0", "--directory", folder, "."]);
    renameSync(partial, archive);
  }
  return readFileSync(archive);
}
