import { InputError } from "../../errors.js";
import { readLimited } from "../../files.js";
import { LIMITS } from "../../limits.js";
import { IMAGE_NAME } from "../../task/schema.js";
import { decodeDocument } from "../../text.js";
import { textFile } from "../../tree/tree.js";
import type { EnvironmentChoice, Setup } from "./ecosystem.js";
import type { Chosen } from "./ecosystems.js";
import { python } from "./python/index.js";
import { imageWithPython } from "./python/interpreter.js";

/** The flags by which a user chooses where a project is installed and tested. */
export interface EnvironmentOptions {
  /** A release of Python, such as 3.12. */
  python?: string | undefined;
  /** An image to start from, in place of the stock one. */
  image?: string | undefined;
  /** The path of a Dockerfile that installs all that the suite needs. */
  dockerfile?: string | undefined;
}

/** Checks the flags and reads the Dockerfile. Call it before anything runs, since it throws on bad input. */
export async function readEnvironment(options: EnvironmentOptions): Promise<EnvironmentChoice> {
  const { python, image } = options;
  if (python !== undefined && image !== undefined) {
    throw new InputError("--python chooses the image, so it can't be given with --image");
  }
  if (image !== undefined && !IMAGE_NAME.test(image)) {
    throw new InputError(`--image ${JSON.stringify(image)}: is not the name of an image`);
  }
  return {
    python,
    image: python === undefined ? image : imageWithPython(python),
    dockerfile: options.dockerfile === undefined ? undefined : await readDockerfile(options.dockerfile),
  };
}

/** The project's setups, with the user's image and Dockerfile in place of their own. */
export async function setupsFor(
  { ecosystem, project }: Chosen,
  suite: readonly string[],
  choice: EnvironmentChoice,
): Promise<Setup[]> {
  if (choice.python !== undefined && ecosystem !== python) {
    throw new InputError(`--python is for Python projects, and this one is in ${ecosystem.name}. Try --image`);
  }
  const { image, dockerfile } = choice;
  const chosen = (setup: Setup): Setup => ({
    ...setup,
    ...(image && { image }),
    ...(dockerfile && {
      buildFiles: new Map(setup.buildFiles).set("Dockerfile", textFile(dockerfile)),
      step: setup.mends ? setup.step : "Building the given Dockerfile",
    }),
    resolve: setup.resolve && (async (pool) => chosen((await setup.resolve?.(pool)) ?? setup)),
    mend(complaints) {
      const mended = setup.mend?.(complaints);
      return mended && chosen(mended);
    },
  });
  return (await project.setups(suite, choice)).map(chosen);
}

async function readDockerfile(path: string): Promise<string> {
  const text = decodeDocument(await readLimited(path, LIMITS.documentBytes));
  if (!/^\s*[^#\s]/m.test(text)) throw new InputError(`${path}: has no instructions`);
  return text;
}
