import type { Command } from "commander";

/** Adds the flags of `EnvironmentOptions`. */
export function withEnvironmentOptions(command: Command): Command {
  return command
    .option("--python <version>", "the release of Python, 3.8 or later (default: the stock image's 3.11)")
    .option("--image <ref>", "the image to install the project in (default: its language's stock image)")
    .option("--dockerfile <file>", "installs all that the suite needs, in place of what the project declares");
}
