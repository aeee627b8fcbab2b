import type { Command } from "commander";
import type { ShellOptions } from "../authoring/shell.js";
import { interruption } from "./exit.js";
import { allowMissingLimitsOption } from "./options.js";

export function addShell(program: Command): void {
  program
    .command("shell")
    .description("open a shell in exactly what the agent gets, in a Docker container that is removed afterwards")
    .argument("<task>", "the task's folder")
    .option("--runtime <name>", "container runtime, such as runsc for gVisor")
    .addOption(allowMissingLimitsOption())
    .action(async (dir: string, flags: ShellOptions) => {
      const signal = interruption();
      const { openShell } = await import("../authoring/shell.js");
      process.exitCode = await openShell(dir, process, { ...flags, signal });
    });
}
