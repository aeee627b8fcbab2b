import type { Command } from "commander";
import type { SwebenchOptions } from "../authoring/swebench/index.js";
import { runBatch } from "./batch.js";
import { jsonOption, repeatable } from "./options.js";

export function addSwebench(importing: Command): void {
  importing
    .command("swebench")
    .description("make tasks from SWE-bench's records; no image is pulled until a task is used")
    .argument("<file>", "JSON, JSON Lines or Parquet; - reads stdin")
    .requiredOption("--out <dir>", "becomes a folder of tasks; one that is there already is kept")
    .option("--only <glob>", "only the instances with this id; repeatable", repeatable())
    .option("--image <name>", "the tasks' image, which may hold {instance_id} (default: the official one)")
    .addOption(jsonOption())
    .action(async (file: string, options: SwebenchOptions & { json?: boolean }) => {
      const { importSwebench } = await import("../authoring/swebench/index.js");
      await runBatch(options, (batch) => importSwebench(file, { ...options, ...batch }));
    });
}
