import { posix } from "node:path";
import { descendants, field, type Node } from "../../language/syntax/node.js";
import { parserFor } from "../../language/syntax/parse.js";
import { textFile } from "../../tree/tree.js";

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

const MAX_NESTING = 3;
const MAX_COMMANDS = 500;
/** Programs that only start the command that follows them. */
const WRAPPER = /^(sudo|env|time|timeout|nice|nohup|stdbuf|exec|xargs|xvfb-run|npx)$/;
/** The same, where `run` or `exec` follows the name. */
const MANAGER = /^(uv|poetry|pipenv|pdm|hatch|conda|micromamba|pnpm)$/;
/** A wrapper's option, a duration, a variable, or the placeholder of xargs. */
const WRAPPER_WORD = /^(-|\d|\w+=|\{\}$|%$)/;

const { parseUncached } = parserFor({
  name: "bash",
  ignored: new Set(),
  sameAs: {},
  leaves: new Set(["raw_string", "heredoc_body"]),
  leafValue: ({ text }) => text,
  simplify: (node) => node,
});

/** The commands of a script in the order written, with those in loops, in `$(...)`, in `sh -c` and in `find -exec`. */
export async function commandsOf(script: string, nesting = 0): Promise<Command[]> {
  const root = await parseUncached(textFile(script));
  if (!root) return [];
  const commands: Command[] = [];
  const nodes = descendants(root).filter(({ type }) => type === "command");
  for (const node of nodes.slice(0, MAX_COMMANDS)) {
    const written = node.children.filter((child) => child.field === "name" || child.field === "argument").map(unquoted);
    const before = root.text.slice(0, node.start - root.start).slice(-100);
    // What xargs reads from a pipe are the names of files, so its command is no filter.
    const isPiped = /(?<!\|)\|&?[\s\\]*$/.test(before) && written[0] !== "xargs";
    const command = { ...named(written), pipedFrom: isPiped ? commands.at(-1) : undefined, ...redirectsOf(node) };
    commands.push(...(await expanded(command, nesting)));
  }
  return commands;
}

/** A command, or the commands that it is there to start. */
async function expanded(command: Command, nesting: number): Promise<Command[]> {
  const { name, words, input } = command;
  if (nesting >= MAX_NESTING) return [command];
  if (/^(ba|da|z)?sh$/.test(name)) {
    const option = words.findIndex((word) => /^-\w*c$/.test(word));
    const script = option > 0 ? words[option + 1] : input;
    if (script) return commandsOf(script, nesting + 1);
  }
  const exec = name === "find" ? words.findIndex((word) => /^-exec(dir)?$/.test(word)) : -1;
  if (exec < 0) return [command];
  return [command, ...(await expanded({ ...command, ...named(words.slice(exec + 1)) }, nesting + 1))];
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

/** The grammar hangs the redirections of the last command of `a && b` or `a | b` on the whole list. */
function redirectsOf(command: Node): Pick<Command, "writesTo" | "input"> {
  let node = command;
  while (node.parent && /^(list|pipeline)$/.test(node.parent.type) && node.parent.children.at(-1) === node)
    node = node.parent;
  const statement = node.parent?.type === "redirected_statement" ? node.parent : command;
  const parts = descendants(statement, ({ type }) => type === "heredoc_redirect");
  const toFile = parts.find(({ type, text }) => type === "file_redirect" && /^[1&]?>(?!&)/.test(text));
  const destination = field(toFile, "destination");
  return {
    writesTo: destination && unquoted(destination),
    input: parts.find(({ type }) => type === "heredoc_body")?.text ?? "",
  };
}

function unquoted({ text }: Node): string {
  return text.replace(
    /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? "",
  );
}
