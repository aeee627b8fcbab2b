import { posix } from "node:path";
import { KB } from "../../limits.js";
import { simpleCommands } from "./lexer.js";

/** One program that a shell script starts. */
export interface Command {
  /** The program as it was written, and its arguments, without quotes. Wrappers such as `timeout 60` are taken off. */
  words: string[];
  /** The program's name, without its folder. */
  name: string;
  /** The command whose output it reads, if it stands after a pipe. */
  pipedFrom: Command | undefined;
  /** The file that its standard output is sent to. */
  writesTo: string | undefined;
  /** Its here-document, or "". */
  input: string;
}

const MAX_SCRIPT = 128 * KB;
const MAX_NESTING = 3;
const MAX_COMMANDS = 500;
/** Programs that only start the command that follows them. */
const WRAPPER = /^(sudo|env|time|timeout|nice|nohup|stdbuf|exec|xargs|xvfb-run|npx)$/;
/** The same, where `run` or `exec` follows the name. */
const MANAGER = /^(uv|poetry|pipenv|pdm|hatch|conda|micromamba|pnpm)$/;
/** A wrapper's option, a duration, a variable, or the placeholder of xargs. */
const WRAPPER_WORD = /^(-|\d|\w+=|\{\}$|%$)/;

/** The commands of a script in the order written, with those in loops, in `$(...)`, in `sh -c` and in `find -exec`. */
export function commandsOf(script: string, nesting = 0): Command[] {
  const commands: Command[] = [];
  for (const { words, isPiped, inner, writesTo, input } of simpleCommands(script.slice(0, MAX_SCRIPT))) {
    if (commands.length >= MAX_COMMANDS) break;
    // What xargs reads from a pipe are the names of files, so its command is no filter.
    const pipedFrom = isPiped && words[0] !== "xargs" ? commands.at(-1) : undefined;
    if (nesting === 0 && inner.length > 0) commands.push(...commandsOf(inner.join("\n"), nesting + 1));
    if (words.length > 0) commands.push(...expanded({ ...named(words), pipedFrom, writesTo, input }, nesting));
  }
  return commands;
}

/** A command, or the commands that it is there to start. */
function expanded(command: Command, nesting: number): Command[] {
  const { name, words, input } = command;
  if (nesting >= MAX_NESTING) return [command];
  if (/^(ba|da|z)?sh$/.test(name)) {
    const option = words.findIndex((word) => /^-\w*c$/.test(word));
    const script = option > 0 ? words[option + 1] : input;
    if (script) return commandsOf(script, nesting + 1);
  }
  const exec = name === "find" ? words.findIndex((word) => /^-exec(dir)?$/.test(word)) : -1;
  if (exec < 0) return [command];
  return [command, ...expanded({ ...command, ...named(words.slice(exec + 1)) }, nesting + 1)];
}

function named(written: string[]): Pick<Command, "words" | "name"> {
  let at = 0;
  for (;;) {
    const name = posix.basename(written[at] ?? "");
    if (WRAPPER.test(name)) at += 1;
    else if (MANAGER.test(name) && /^(run|exec)$/.test(written[at + 1] ?? "")) at += 2;
    else return { words: written.slice(at), name };
    while (WRAPPER_WORD.test(written[at] ?? "")) at += /^(-n|--name|--with|-u)$/.test(written[at] as string) ? 2 : 1;
  }
}
