import { baseImage, FROM_BASE } from "../../src/sandbox/base-image.js";
import { DockerImages } from "../../src/sandbox/docker/images.js";
import { withEngine } from "./engine.js";
import { type Files, treeOf } from "./tasks.js";

/** The name of a local image with these files as a git repository at /testbed, as SWE-bench's images have. */
export function testbedImage(files: Files): Promise<string> {
  const commit =
    "git init -q && git add -A && git -c user.name=test -c user.email=test@example.invalid commit -qm first";
  const context = treeOf({
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`tree/${path}`, text])),
    Dockerfile: `${FROM_BASE}COPY tree /testbed\nRUN cd /testbed && ${commit} && chmod -R 777 .\n`,
  });
  return withEngine(async (engine) => {
    const images = new DockerImages(engine, new AbortController().signal);
    const base = await baseImage(images, "python");
    return (await images.build({ kind: "testbed", context, base, offline: true })).reference;
  });
}
