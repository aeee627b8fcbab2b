import { type Command, Option } from "commander";
import type { GenerateOptions } from "../authoring/generate/index.js";
import { printableLine } from "../text.js";
import { EXIT, interruption } from "./exit.js";
import {
  jsonOption,
  parallelOption,
  positiveNumber,
  print,
  repeatable,
  wholeNumber,
  withSandboxOptions,
} from "./options.js";
import { withEnvironmentOptions } from "./task-environment.js";

export function addGenerate(task: Command): void {
  const generate = task
    .command("generate")
    .description("make many validated tasks by putting bugs into a healthy Python project")
    .argument("<repo>", "a work tree or a bare repository")
    .requiredOption("--out <dir>", "a folder of tasks; the same command goes on where it stopped")
    .option("--commit <rev>", "the healthy commit", "HEAD")
    .option("--count <n>", "how many tasks", wholeNumber(1), 20)
    .option("--seed <n>", "decides which bugs are made", wholeNumber(0), 0)
    .option("--test <path>", "a test file, folder or id of the suite; repeatable (default: all)", repeatable())
    .option("--model <spec>", "openai:MODEL or anthropic:MODEL, to write bugs too")
    .addOption(
      new Option("--setting <setting>", "make only such tasks (default: a mix)").choices([
        "overt",
        "covert",
        "surface",
      ]),
    )
    .option("--suite-seconds <s>", "about how long one task's tests may take", positiveNumber(900), 0.5);
  withSandboxOptions(withEnvironmentOptions(generate))
    .addOption(parallelOption())
    .addOption(jsonOption())
    .action(async (repo: string, { json, ...flags }: GenerateOptions & { json?: boolean }) => {
      const signal = interruption();
      const { generateTasks } = await import("../authoring/generate/index.js");
      const { yieldText } = await import("../authoring/generate/yield.js");
      const onStep = (step: string) => void process.stderr.write(`${printableLine(step)}\n`);
      const result = await generateTasks(repo, { ...flags, signal, onStep });
      print(json, result, () => yieldText(result));
      if (!result.ok || result.tasks.length === 0) process.exitCode = EXIT.failed;
    });
}
