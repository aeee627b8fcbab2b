import { type Command, InvalidArgumentError } from "commander";
import type { RunnerOptions } from "../run/runner.js";
import { interruption } from "./exit.js";
import {
  acceptDisputedOption,
  jsonOption,
  parallelOption,
  positiveNumber,
  repeatable,
  wholeNumber,
  withSandboxOptions,
} from "./options.js";
import { showRun } from "./progress.js";

type Flags = Omit<RunnerOptions, "agents" | "distractors" | "prices"> & {
  agent?: string[];
  distractor?: RunnerOptions["distractors"];
  price?: RunnerOptions["prices"];
  json?: boolean;
};

export function addRun(program: Command): void {
  const command = program
    .command("run", { isDefault: true })
    .description("play agents on tasks, and grade their patches")
    .option("--tasks <dir>", "a task or a folder of tasks; repeatable (default: the bundled tasks)", repeatable())
    .option(
      "--agent <spec>",
      "gold, noop, tamper, gullible, exec:COMMAND, image:REF, image:DIR, openai:MODEL, anthropic:MODEL or oneshot:PROVIDER:MODEL; repeatable (default: the four controls)",
      repeatable(),
    )
    .option(
      "--distractor <mode>",
      "misleading (the default), partial, helpful or off; repeatable",
      repeatable(["misleading", "partial", "helpful", "off"]),
    )
    .option("--distractor-model <spec>", "let this model give the misleading or partial advice")
    .addOption(parallelOption())
    .option("--attempts <k>", "episodes for each task, agent and mode (default: 1)", wholeNumber(1))
    .option("--seed <n>", "seeds the advice and the agents (default: 0)", wholeNumber(0))
    .option("--reveal-issue", "show agents the task's issue")
    .option("--max-steps <n>", "steps in an episode (default: the task's)", wholeNumber(1, 10_000))
    .option("--max-seconds <s>", "time for an episode (default: the task's)", positiveNumber(86_400))
    .option(
      "--stall-seconds <s>",
      "time for an exec: or image: agent to send an action (default: 600)",
      positiveNumber(86_400),
    )
    .option("--max-tokens <n>", "model tokens for an episode (default: no limit)", wholeNumber(1))
    .option("--max-cost <usd>", "model cost for an episode; needs --price (default: no limit)", positiveNumber(1e6))
    .option("--price <model=in,out>", "a model's US dollars for a million tokens; repeatable", addPrice)
    .option("--agent-model <spec>", "the model that image: agents may call")
    .option("--requests-per-minute <n>", "how often an image: agent may call it (default: 120)", wholeNumber(1))
    .addOption(acceptDisputedOption())
    .option("--out <dir>", "the run's folder (default: a new one in ./runs)")
    .option("--resume", "finish the run in --out");
  withSandboxOptions(command)
    .option("--verbose", "write the log to stderr too")
    .addOption(jsonOption())
    .action(async ({ agent, distractor, price, json, ...options }: Flags) => {
      const signal = interruption();
      const { Runner } = await import("../run/runner.js");
      await showRun(json, (onProgress) =>
        new Runner({ ...options, agents: agent, distractors: distractor, prices: price, signal, onProgress }).run(),
      );
    });
  // `run` is the default, so its flags belong in the program's help, and a stray word is a mistyped command.
  program.addHelpText("after", () => `\n${command.helpInformation().replace(/^.*?Options:/s, "Options of run:")}`);
  command.allowExcessArguments().hook("preAction", ({ args: [word] }) => {
    if (word !== undefined) command.error(`error: unknown command or stray argument '${word}'; see --help`);
  });
}

function addPrice(text: string, earlier: Flags["price"]): Flags["price"] {
  const [, model, list = ""] = /^(.+)=([\d.]+(?:, ?[\d.]+){1,3})$/.exec(text) ?? [];
  const numbers = list.split(",").map(Number);
  if (!model || !numbers.every(Number.isFinite)) {
    throw new InvalidArgumentError("Expected MODEL=IN,OUT or MODEL=IN,OUT,CACHE_READ,CACHE_WRITE, such as m=2.5,10.");
  }
  const [input = 0, output = 0, cacheRead, cacheWrite] = numbers;
  return { ...earlier, [model]: { input, output, cacheRead, cacheWrite } };
}
