// This is no full grammar of the shell. Tree-sitter's takes gigabytes on a long pipeline, in a WebAssembly module that
// grading shares, and an agent writes these scripts. Reading one here takes time in proportion to its length.

/** A simple command as it is written. */
export interface Written {
  /** Without quotes, and without the keywords and assignments before the program. */
  words: string[];
  /** Whether it reads the output of the command before it. */
  isPiped: boolean;
  /** The file that its standard output is sent to. */
  writesTo: string | undefined;
  /** Its here-document, or "". */
  input: string;
  /** The scripts in `$(...)` within its double quotes. */
  inner: string[];
}

const TOKEN =
  /[^\S\n]+|\\\n|#.*|(?<redirect>\d?(?:<<<|<<-?|<&?|&?>>?[&|]?)(?!\())|(?<operator>&&|\|\||\|&?|[;&()\n])|(?<word>(?:'[^']*'?|"(?:\\[\s\S]|[^"\\])*"?|\\[\s\S]|[^\s|&;()<>'"\\])+)|[\s\S]/y;
const BEFORE_PROGRAM = /^((if|then|elif|else|fi|while|until|do|done|esac|[!{}])$|\w+=)/;

/** The simple commands of a script in the order written, whatever loops, branches and brackets they stand in. */
export function simpleCommands(script: string): Written[] {
  const commands: Written[] = [];
  const begin = (isPiped: boolean) =>
    commands[commands.push({ words: [], isPiped, writesTo: undefined, input: "", inner: [] }) - 1] as Written;
  const outer: Written[] = [];
  const hereDocuments: { command: Written; end: string }[] = [];
  let command = begin(false);
  let redirect: string | undefined;
  for (let at = 0; at < script.length; ) {
    TOKEN.lastIndex = at;
    const { word, operator, redirect: next } = TOKEN.exec(script)?.groups ?? {};
    at = TOKEN.lastIndex;
    if (word) {
      const text = unquoted(word);
      if (redirect === undefined && (command.words.length > 0 || !BEFORE_PROGRAM.test(text))) command.words.push(text);
      else if (/^[1&]?>>?\|?$/.test(redirect ?? "")) command.writesTo = text;
      else if (/^<<-?$/.test(redirect ?? "")) hereDocuments.push({ command, end: text });
      if (!word.startsWith("'")) command.inner.push(...(word.match(/(?<=\$\()[^()]+/g) ?? []));
    }
    if (word || next) redirect = next;
    if (operator === "\n") {
      for (const each of hereDocuments.splice(0)) [each.command.input, at] = hereDocument(script, at, each.end);
    }
    if (operator === "(") outer.push(command);
    if (operator === ")") command = outer.pop() ?? begin(false);
    // A pipeline may go on in the next line.
    else if (operator && (operator !== "\n" || command.words.length > 0)) command = begin(/^\|&?$/.test(operator));
  }
  return commands.filter(({ words, inner }) => words.length + inner.length > 0);
}

/** The text from `start` up to the line `end`, and where the script goes on. */
function hereDocument(script: string, start: number, end: string): [text: string, next: number] {
  for (let at = start; at < script.length; ) {
    const next = script.indexOf("\n", at) + 1 || script.length;
    if (script.slice(at, next).trim() === end) return [script.slice(start, at), next];
    at = next;
  }
  return [script.slice(start), script.length];
}

function unquoted(word: string): string {
  return word.replace(
    /'([^']*)'?|"((?:\\.|[^"\\])*)"?|\\(.)/gs,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? "",
  );
}
