import type { Agent } from "../../episode/agent.js";
import { isSourceFile } from "../../language/source-files.js";
import { KB } from "../../limits.js";
import { Model } from "../../model/model.js";
import type { VisibleTask } from "../../task/task.js";
import { runnerOf } from "../../testing/runners.js";
import { publicTestFiles } from "../../testing/test-files.js";
import { matcher } from "../../tree/globs.js";
import { sizeOf } from "../../tree/lazy-file.js";
import { overviewOf } from "../../tree/overview.js";
import { formatPatch, isBinary } from "../../tree/patch/format.js";
import type { TreeFile } from "../../tree/tree.js";
import { type Allowance, allowanceSettings, Budget } from "../budget.js";
import { submitPatch } from "../controls.js";
import { ask } from "./ask.js";
import { filesInReply } from "./reply-files.js";

/** Of files, in one prompt: about 100,000 tokens. */
const SHOWN_BYTES = 400 * KB;

const SYSTEM = `You are a software engineer. The repository before you has a bug: its code does not do all that its \
specification says. Repair it in one reply.

Give each file that you change or add in full: its path on a line of its own, then all of its content in a fenced \
code block. If the content has backticks in it, use a longer fence. Leave out the files that stay as they are.`;

/** `oneshot:PROVIDER:MODEL`: one prompt, and one reply that holds whole files. */
export function oneshotAgent(name: string, allowance: Allowance): Agent {
  const model = new Model(allowance.service, allowance.price);
  return {
    name,
    settings: allowanceSettings(allowance),
    async play(episode) {
      const { task } = episode;
      const shown = filesToShow(task);
      const messages = [{ role: "user" as const, text: prompt(task, shown) }];
      const reply = await ask(model, episode, new Budget(allowance, episode), { system: SYSTEM, messages });
      const text = reply.type === "turn" ? reply.turn.text : "";
      const sources = [...shown.keys()].filter(isSource(task));
      // All the files go in one step, so that no step limit cuts the answer short.
      await submitPatch(episode, formatPatch(task.repo, filesInReply(text, task.repo, sources)));
    },
  };
}

function isSource(task: VisibleTask): (path: string) => boolean {
  const tests = new Set(publicTestFiles(task));
  const { isCode, looksLikeTest } = runnerOf(task).conventions;
  return (path) => isSourceFile(path) && isCode(path) && !looksLikeTest(path) && !tests.has(path);
}

/** The editable text files and the public tests, as far as they fit: sources first, then tests, then the rest. */
function filesToShow(task: VisibleTask): Map<string, string> {
  const editable = [...task.repo.keys()].sort().filter(task.editable ? matcher(task.editable) : () => true);
  const shown = new Map<string, string>();
  let room = SHOWN_BYTES;
  for (const path of new Set([...editable.filter(isSource(task)), ...publicTestFiles(task), ...editable])) {
    const file = task.repo.get(path) as TreeFile;
    // A file's name and fence take room too, or thousands of empty files would make a prompt of any length.
    const cost = sizeOf(file) + path.length + 10;
    if (file.mode === "120000" || cost > room || isBinary(file.content)) continue;
    shown.set(path, file.content.toString());
    room -= cost;
  }
  return shown;
}

function prompt({ spec, issue, repo }: VisibleTask, shown: Map<string, string>): string {
  const others = overviewOf([...repo.keys()].filter((path) => !shown.has(path)));
  return [
    `# Specification\n\n${spec.trim()}`,
    ...(issue === undefined ? [] : [`# Issue\n\n${issue.trim()}`]),
    "# Files",
    ...[...shown].map(([path, text]) => `${path}\n${fenced(text)}`),
    ...(others.length === 0 ? [] : [`# Files not shown\n\n${others.join("\n")}`]),
  ]
    .join("\n\n")
    .toWellFormed();
}

function fenced(text: string): string {
  let fence = "```";
  while (text.includes(fence)) fence += fence;
  return `${fence}\n${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${fence}`;
}
