import { expect, it } from "vitest";
import { environmentFiles } from "../../../src/authoring/harbor/export/environment.js";
import { packagePath } from "../../../src/package.js";
import type { TaskImage } from "../../../src/sandbox/task-image.js";
import { loadTask } from "../../../src/task/load.js";

const IMAGES = { baseImage: "mirror/debian:12", nodeImage: "mirror/node:22" };

async function environmentOf(dir: string) {
  const layers = { shell: { env: { NOTE: 'a "$b"' } }, base: { env: {} } } as unknown as TaskImage;
  const files = environmentFiles(await loadTask(packagePath(dir)), layers, new Map(), IMAGES);
  return { files, dockerfile: String(files.get("Dockerfile")?.content) };
}

it("starts only from the images that it is given, and holds no hidden test", async () => {
  const { files, dockerfile } = await environmentOf("tasks/split-invoice");
  const bases = [...dockerfile.matchAll(/^FROM (\S+)/gm)].map(([, base]) => base as string);
  expect(bases.filter((base) => !dockerfile.includes(` AS ${base}\n`))).toEqual(Object.values(IMAGES));
  expect(dockerfile).toContain('ENV NOTE="a \\"\\$b\\""');

  const { overlay } = (await loadTask(packagePath("tasks/split-invoice"))).hidden;
  const texts = new Set([...files.values()].map(({ content }) => String(content)));
  expect([...overlay.values()].map(({ content }) => texts.has(String(content)))).toEqual([...overlay].map(() => false));
});

it("has the sandbox's runtime only for a runner that borrows its interpreter", async () => {
  const copy = "COPY --from=trap-runtime /runtime /opt/trap/runtime";
  expect((await environmentOf("examples/tasks/log-fields")).dockerfile).toContain(copy);
  expect((await environmentOf("tasks/split-invoice")).dockerfile).not.toContain(copy);
});
