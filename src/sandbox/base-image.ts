import { existsSync } from "node:fs";
import { packagePath } from "../package.js";
import { readTree } from "../tree/read.js";
import { type Tree, type TreeFile, textFile, withChanges } from "../tree/tree.js";
import type { Image, ImageStore } from "./backend.js";
import { directivesOf, dockerfileIn, parseDockerfile } from "./dockerfile.js";

/** Made by scripts/engine.sh where no registry can be reached, and then used in place of debian:bookworm-slim. */
export const LOCAL_DEBIAN = "trap-orchestrate/debian:bookworm";

export const FROM_BASE = "ARG BASE\nFROM $BASE\n";

/** One of the package's stock images, by its folder's name, or else an image from a registry. */
export function baseImage(images: ImageStore, name: string): Promise<Image> {
  const isStock = /^[\w-]+$/.test(name) && existsSync(packagePath(`images/stock/${name}`));
  return isStock ? buildOnDebian(images, name, readTree(packagePath(`images/stock/${name}`))) : images.pull(name);
}

export async function buildOnDebian(images: ImageStore, kind: string, context: Tree): Promise<Image> {
  return images.build({ kind, context, base: await images.find(LOCAL_DEBIAN) });
}

/** A task's Dockerfile with no FROM line starts from the task's image. */
export function withFrom(context: Tree): Tree {
  const text = dockerfileIn(context);
  const directives = directivesOf(text);
  const whole = hasFrom(context) ? text : directives + FROM_BASE + text.slice(directives.length);
  return withChanges(context, new Map([["Dockerfile", textFile(whole)]]));
}

export function hasFrom(context: Tree): boolean {
  return parseDockerfile(dockerfileIn(context)).some(({ keyword }) => keyword === "FROM");
}

/** The Dockerfile alone, where it can't read any other file. Tasks with the same one then share one build. */
export function usedContext(context: Tree): Tree {
  const mayRead = hasFrom(context) || /^\s*(COPY|ADD|ONBUILD)\b|--mount/im.test(dockerfileIn(context));
  return mayRead ? context : new Map([["Dockerfile", context.get("Dockerfile") as TreeFile]]);
}
