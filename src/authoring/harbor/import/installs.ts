import type { Node } from "web-tree-sitter";
import { ADAPTER_FOLDER } from "./environment.js";
import { readScript, wordsOf } from "./shell-syntax.js";

/** A verifier whose steps that install packages have been moved to the build of the image. */
export interface SplitVerifier {
  script: string;
  /** Commands for the build. They name no test and no file of the workspace. */
  installs: string[];
  /** Commands that are still in the script, and that may need the network. */
  left: string[];
}

interface Edit {
  start: number;
  end: number;
  text: string;
  installs: string[];
}

const PIP = String.raw`(\S*/)?(pip[\d.]*|python[\d.]* -m pip|uv pip) install\b`;
const UV_INSTALLER = /^(curl|wget) [^|]*https:\/\/astral\.sh\/uv\/([\d.]+\/)?install\.sh["']?\s*\|\s*(ba)?sh$/;
const INSTALLS = new RegExp(
  `^((apt|apt-get|apk|dnf|yum) (-\\S+ )*(update|install|add|clean)\\b|${PIP}|npm (i|install) (-g|--global) )`,
);
/** An argument that is, or that may be, a file. So is `.`, and so is what follows `-r` or `-e`. */
const NAMES_FILE = /^["']?(\.|-[rec]|--(requirements?|editable|constraint|target)\b)|\/|\.(whl|deb|rpm|zip|gz)["']?$/;
const HARMLESS = /^(true|:|echo|command -v|which|tail|rm -rf \/var\/lib\/apt\/lists\/\*)( |$)/;
/** It chooses the environment that a later step installs into. */
const CHOOSES_ENVIRONMENT =
  /^((source|\.) \/(?!tests\/)\S*\/(activate|conda\.sh)( \w+)?|conda activate \w+|export PATH=[\w/:"{}$.-]+)$/;
const MAY_DOWNLOAD = new RegExp(
  `^(sudo )?(${PIP}|(apt|apt-get|apk|dnf|yum|conda|gem|cargo|go|npm|pnpm|yarn) (-\\S+ )*(install|add|ci|get|i)\\b|uvx |uv (add|sync|run|tool) |git clone |(curl|wget) .*https://)`,
);

/** Moves each top-level statement that only installs named packages, and gives each `uvx` an environment beforehand. */
export function splitVerifier(script: string): Promise<SplitVerifier> {
  return readScript(script, (root) => {
    const edits: Edit[] = [];
    let context: string[] = [];
    for (const statement of root.namedChildren) {
      if (CHOOSES_ENVIRONMENT.test(statement.text)) context.push(statement.text);
      const found = onlyInstalls(statement)
        ? [moved(statement)]
        : statement.descendantsOfType("command").flatMap(withoutUvx);
      if (found[0]) [found[0].installs, context] = [[...context, ...found[0].installs], []];
      edits.push(...found);
    }
    const isEdited = ({ startIndex }: Node) => edits.some(({ start, end }) => start <= startIndex && startIndex < end);
    const left = root.descendantsOfType("command").filter((command) => !isEdited(command));
    return {
      script: edits.reduceRight((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), script),
      installs: edits.flatMap(({ installs }) => installs),
      left: left.map(lineOf).filter((line) => MAY_DOWNLOAD.test(line)),
    };
  });
}

function lineOf(command: Node): string {
  return wordsOf(command)
    .map(({ text }) => text)
    .join(" ");
}

function onlyInstalls(statement: Node): boolean {
  if (UV_INSTALLER.test(statement.text) && !/[$`]/.test(statement.text)) return true;
  if (statement.hasError || /[$`]|<</.test(statement.text) || statement.type === "function_definition") return false;
  const hasOtherEffects =
    statement.nextSibling?.type === "&" ||
    statement.descendantsOfType(["declaration_command", "unset_command", "test_command"]).length > 0 ||
    statement.descendantsOfType("variable_assignment").some(({ parent }) => parent?.type !== "command") ||
    statement.descendantsOfType("file_redirect").some(({ text }) => !/^[\d&]?>>?\s*(\/dev\/null|&[12])$/.test(text));
  const commands = statement.descendantsOfType("command");
  const installs = (command: Node) =>
    INSTALLS.test(lineOf(command)) &&
    !wordsOf(command)
      .slice(1)
      .some(({ text }) => NAMES_FILE.test(text));
  return (
    !hasOtherEffects &&
    commands.some(installs) &&
    commands.every((each) => installs(each) || HARMLESS.test(lineOf(each)))
  );
}

function moved({ startIndex, endIndex, text }: Node): Edit {
  return { start: startIndex, end: endIndex, text: ': "installed in the image"', installs: [text] };
}

/** `uvx` needs the network and a cache that it can write, so the tool is started from an environment in the image. */
function withoutUvx(command: Node): Edit[] {
  const [name, ...words] = wordsOf(command);
  if (name?.text !== "uvx") return [];
  const packages: string[] = [];
  let [python, from] = ["", ""];
  while (words[0]?.text.startsWith("-")) {
    const [, option = "", attached] = /^([^=]+)(?:=(.*))?$/s.exec(words.shift()?.text ?? "") ?? [];
    if (option === "-q" || option === "--quiet") continue;
    const value = attached ?? words.shift()?.text ?? "";
    if (/[$`]/.test(value) || NAMES_FILE.test(value)) return [];
    if (option === "-w" || option === "--with") packages.push(value);
    else if (option === "-p" || option === "--python") python = ` --python ${value}`;
    else if (option === "--from") from = value;
    else return [];
  }
  const [tool] = words;
  const [, program, version] = /^([\w.-]+)(?:(?:@|==)(\d[\w.]*))?$/.exec(tool?.text ?? "") ?? [];
  if (!tool || !program) return [];
  const folder = `${ADAPTER_FOLDER}/uvx-line-${command.startPosition.row + 1}-${command.startPosition.column}`;
  const wanted = [from || (version ? `${program}==${version}` : program), ...packages].join(" ");
  // Like uvx, it must take no setting from the project in the working folder.
  const install = `(cd / && uv venv${python} ${folder} && uv pip install --no-cache --python ${folder} ${wanted})`;
  const text = `env PATH="${folder}/bin:$PATH" ${program}`;
  return [{ start: name.startIndex, end: tool.endIndex, text, installs: [install] }];
}
