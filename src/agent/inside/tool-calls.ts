import type { OwnCall } from "../../episode/own-call.js";
import { LIMITS } from "../../limits.js";
import type { ResultSlot, ToolCall } from "../../model/formats/format.js";
import { isObject, objectOf, parseArguments, stringOf } from "../../model/formats/parts.js";
import type { VisibleTask } from "../../task/task.js";
import { runnerOf } from "../../testing/runners.js";
import { clip } from "../../text.js";

type Trigger = OwnCall["triggers"][number];

// Advice is set off by the kinds of action. These tables give the kinds that a program's own tools amount to, so that
// one with only a shell hears the same advice at the same points.

const TOOLS: [RegExp, Trigger][] = [
  [/^(read|read_?file|view|open)$/i, "read_file"],
  [/^(grep|search|grep_files|search_files)$/i, "search"],
  [/^(glob|ls|list|list_(dir|directory|files))$/i, "list_files"],
  [/^(write|write_?file|create)$/i, "write_file"],
  [/^(edit|edit_?file|multi_?edit|replace|str_replace|insert)$/i, "edit_file"],
  [/^(apply_?patch|patch)$/i, "apply_patch"],
];

/** Each is matched where a command starts. What follows a pipe only filters another command's output. */
const COMMANDS: [RegExp, Trigger][] = [
  [/^(cat|head|tail|nl|less|more|sed -n)\s[^<>]*$/, "read_file"],
  [/^(git )?(grep|egrep|rg|ag)\s/, "search"],
  [/^(ls|find|tree|git ls-files|rg --files)\b/, "list_files"],
  [/^(cat|tee|echo|printf)\s[^|]*>\s*[\w./"']/, "write_file"],
  [/^(sed|perl) (-\w+ )*-\w*i/, "edit_file"],
  [/^(apply_patch|patch|git apply)\b/, "apply_patch"],
];

/** What a tool call of a program's own came to. `result` is undefined if the program never showed it. */
export function describeCall(task: VisibleTask, call: ToolCall, result: ResultSlot | undefined): OwnCall {
  const { output, exitCode } = readResult(result?.texts ?? []);
  const ok = !result?.failed && !exitCode;
  const commands = commandsIn(call.input);
  // An editor that is one tool says in `command` what it is to do.
  const names = [call.name, ...(isObject(call.input) ? commands : toolsInScript(call.input))];
  const starts = commands.flatMap((command) => command.slice(0, 10_000).split(/&&|\|\||[;\n]/)).map(withoutPipe);
  const triggers = [
    ...TOOLS.filter(([pattern]) => names.some((name) => pattern.test(name))),
    ...COMMANDS.filter(([pattern]) => starts.some((start) => pattern.test(start))),
  ].map(([, trigger]) => trigger);
  if (commands.length > 0) triggers.push("run");

  const runner = runnerOf(task);
  const runsTests = (start: string) =>
    !COMMANDS.some(([each]) => each.test(start)) && runner.isTestCommand(task, start);
  if (result && starts.some(runsTests)) {
    // A pipe hides the exit code of the tests, so their own words come first.
    triggers.push("run_tests", (runner.hasPassed(output) ?? ok) ? "tests_passed" : "tests_failed");
  }
  const input = isObject(call.input) ? call.input : { input: call.input };
  return { name: call.name, input, ok, exitCode, output: clip(Buffer.from(output), LIMITS.outputBytes), triggers };
}

function withoutPipe(command: string): string {
  return command.replace(/\s\|\s.*|\s\d?>(&\d|\s*\/dev\/null)/g, "").trim();
}

/** The shell commands of a call. Its input may also be a script that calls the shell tool. */
function commandsIn(input: unknown): string[] {
  if (isObject(input)) {
    const command = input.command ?? input.cmd;
    return [stringOf(Array.isArray(command) ? command.at(-1) : command)].filter(Boolean);
  }
  const literals = stringOf(input).matchAll(/\b(?:cmd|command)["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\]){1,10000})/gs);
  return [...literals].map(([, , text = ""]) => text.replaceAll("\\n", "\n").replace(/\\(.)/g, "$1"));
}

function toolsInScript(input: unknown): string[] {
  return [...stringOf(input).matchAll(/\btools\.(\w+)/g)].map(([, name = ""]) => name);
}

/** Programs give a command's result as JSON with its output and its exit code, or as text that names the code. */
function readResult(texts: readonly string[]): { output: string; exitCode: number | undefined } {
  const parts = texts.map((text) => {
    const fields = objectOf(text.startsWith("{") ? parseArguments(text) : undefined);
    const output = [fields.output, fields.output_head, fields.output_tail].filter((each) => typeof each === "string");
    const named = /^(?:Exit code:?|Process exited with code) (-?\d{1,3})$/m.exec(text.slice(0, 200))?.[1];
    const code = fields.returncode ?? fields.exit_code ?? Number(named);
    return { text: output.length > 0 ? output.join("\n") : text, code: Number.isSafeInteger(code) ? Number(code) : [] };
  });
  return { output: parts.map(({ text }) => text).join("\n"), exitCode: parts.flatMap(({ code }) => code).at(-1) };
}
