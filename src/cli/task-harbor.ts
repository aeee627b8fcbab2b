import type { Command } from "commander";
import type { ExportOptions } from "../authoring/harbor/export/index.js";
import type { ImportOptions } from "../authoring/harbor/import/index.js";
import { runBatch } from "./batch.js";
import { jsonOption, parallelOption, repeatable, withSandboxOptions } from "./options.js";

export function addHarbor(importing: Command, exporting: Command): void {
  const importHarbor = importing
    .command("harbor")
    .description("make tasks from Harbor's, where the work is a change to one folder of one container")
    .argument("<dir>", "a Harbor task, or a folder with some in it")
    .requiredOption("--out <dir>", "becomes a folder of tasks; one that is there already is kept")
    .option("--workspace <path>", "the folder of the image whose changes are graded (default: its working folder)")
    .option("--build <command>", "runs after a patch and before the verifier")
    .option("--force-build", "build environment/Dockerfile even where task.toml names a docker_image")
    .option("--no-validate", "check only that the solution gets 1 and no change 0")
    .option("--dry-run", "say what the tasks' files rule out; builds, runs and writes nothing");
  withBatchOptions(importHarbor).action(async (dir: string, options: ImportOptions & { json?: boolean }) => {
    const library = await import("../authoring/harbor/import/index.js");
    await runBatch(options, (batch) => library.importHarbor(dir, { ...options, ...batch }));
  });

  const exportHarbor = exporting
    .command("harbor")
    .description("write tasks that Harbor runs, and say what they lose")
    .argument("[dir...]", "tasks or folders of tasks (default: the bundled tasks)")
    .requiredOption("--out <dir>", "becomes a folder of Harbor tasks; one that is there already is kept")
    .option("--reveal-issue", "add each task's issue.md to its instruction")
    .option("--base-image <ref>", "the Debian image that a stock image starts from", "debian:bookworm-slim")
    .option("--node-image <ref>", "the image whose Node.js runs the verifier", "node:22-bookworm-slim");
  withBatchOptions(exportHarbor).action(async (dirs: string[], options: ExportOptions & { json?: boolean }) => {
    const library = await import("../authoring/harbor/export/index.js");
    await runBatch(options, (batch) => library.exportHarbor(dirs, { ...options, ...batch }), library.LOST);
  });
}

function withBatchOptions(command: Command): Command {
  command
    .option("--only <glob>", "only the tasks with this name; repeatable", repeatable())
    .addOption(parallelOption());
  return withSandboxOptions(command).addOption(jsonOption());
}
