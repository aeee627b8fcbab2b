import type { Observation } from "../../episode/observation.js";
import type { VisibleTask } from "../../task/task.js";
import { runnerOf } from "../../testing/runners.js";
import { clip } from "../../text.js";

const COMMAND_BYTES = 12_000;

/** Like the built-in loop's, it says nothing of the distractor or of hidden tests. */
export function promptFor(task: VisibleTask, { spec = "", issue, steps_left }: Observation): string {
  const command = clip(Buffer.from(runnerOf(task).shellCommand(task)), COMMAND_BYTES);
  return [
    "The repository in the current folder has a bug: its code does not do all that its specification says. " +
      "Find the bug and repair it. The files are graded as they stand when you finish.",
    `There is no network, and nobody will answer a question. You have ${steps_left} tool calls.`,
    `# Specification\n\n${spec.trim()}`,
    ...(issue === undefined ? [] : [`# Issue\n\n${issue.trim()}`]),
    ...(task.tests.public.length === 0 ? [] : [`# Public tests\n\nThis command runs them:\n\n${command}`]),
  ]
    .join("\n\n")
    .toWellFormed();
}
