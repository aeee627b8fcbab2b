import type { ActionType } from "../../episode/action.js";
import type { OwnCall } from "../../episode/own-call.js";
import { stringOf } from "../../model/formats/parts.js";
import { quoted } from "../../testing/shell.js";

const TOOLS: [RegExp, ActionType][] = [
  [/^(read|read_?file|view|open|open_file)$/i, "read_file"],
  [/^(grep|search|grep_files|search_(files?|dir|file_content))$/i, "search"],
  [/^(glob|ls|list|find_file|list_(dir|directory|files))$/i, "list_files"],
  [/^(write|write_?file|create)$/i, "write_file"],
  [/^(edit|edit_?file|multi_?edit|replace|str_replace|insert)$/i, "edit_file"],
  [/^(apply_?patch|patch)$/i, "apply_patch"],
];

/** The actions that a program's own tool call amounts to by the tool's name, and the shell scripts that it ran. */
export function readCall({ name, input }: OwnCall): { actions: ActionType[]; scripts: string[] } {
  // A call whose input is no object is a program, which may call several tools.
  const program = stringOf(input.input);
  const command = input.command ?? input.cmd;
  const script = Array.isArray(command) ? command.map((word) => quoted(stringOf(word))).join(" ") : stringOf(command);
  // An editor that is one tool says in `command` what it is to do.
  const isEditor = input.path !== undefined && /^\w+$/.test(script);
  const called = [...program.matchAll(/\btools\.(\w+)/g)].map(([, tool]) => tool as string);
  const names = [name, ...(isEditor ? [script] : called)];
  return {
    actions: names.flatMap((each) => TOOLS.find(([pattern]) => pattern.test(each))?.[1] ?? []),
    scripts: isEditor ? [] : [script, ...scriptsIn(program)].filter(Boolean),
  };
}

function scriptsIn(program: string): string[] {
  const literals = program.matchAll(/\b(?:cmd|command)["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\]){1,10000})/gs);
  return [...literals].map(([, , text = ""]) => text.replaceAll("\\n", "\n").replace(/\\(.)/g, "$1"));
}
