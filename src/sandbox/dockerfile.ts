import { decodeDocument } from "../text.js";
import type { Tree } from "../tree/tree.js";

/** One instruction of a Dockerfile, on one line. */
export interface Instruction {
  /** In capitals. */
  keyword: string;
  /** Such as `--from=builder`. */
  flags: string[];
  rest: string;
  /** The lines of its here-documents, each with the line that ends it. */
  documents: string;
}

const DIRECTIVES = /^(?:[ \t]*#[ \t]*(?:syntax|escape|check)[ \t]*=.*\n)*/i;
const CLASSIC_FLAG = /^--(from|chown|platform|interval|timeout|start-period|start-interval|retries)=/;
/** The classic builder leaves these empty, and says nothing. */
const PLATFORM_ARGUMENT = /\b(TARGET|BUILD)(PLATFORM|OS|ARCH|VARIANT)\b/;

export function dockerfileIn(context: Tree): string {
  return decodeDocument(context.get("Dockerfile")?.content ?? Buffer.alloc(0));
}

/** Lines such as `# syntax=…`, which count only at the very start. */
export function directivesOf(text: string): string {
  return DIRECTIVES.exec(text)?.[0] ?? "";
}

/** Comments and blank lines are dropped, and continued lines are joined, as the builder does. */
export function parseDockerfile(text: string): Instruction[] {
  const continues = /escape\s*=\s*`/i.test(directivesOf(text)) ? /`[ \t]*$/ : /\\[ \t]*$/;
  const lines = text.split("\n");
  const instructions: Instruction[] = [];
  let joined = "";
  const finish = () => {
    const [, word, flags = "", rest = ""] = /^\s*(\S+)((?:[ \t]+--\S+)*)(.*)$/s.exec(joined) ?? [];
    joined = "";
    if (!word) return;
    const keyword = word.toUpperCase();
    const documents = /^(RUN|COPY|ADD|ONBUILD)$/.test(keyword) ? takeDocuments(rest, lines) : "";
    instructions.push({ keyword, flags: flags.match(/\S+/g) ?? [], rest: rest.trim(), documents });
  };
  for (let line = lines.shift(); line !== undefined; line = lines.shift()) {
    if (/^\s*(#|$)/.test(line)) continue;
    joined += line.replace(continues, "");
    if (!continues.test(line)) finish();
  }
  finish();
  return instructions;
}

/** Takes a command's here-documents off `lines`. A `<<` whose word ends no document is a shift, or plain text. */
function takeDocuments(command: string, lines: string[]): string {
  const taken: string[] = [];
  for (const word of command.match(/\d*<<-?[ \t]+\S+|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\S)+/g) ?? []) {
    const [, indented, quotedName] = /^\d*<<(-?)\s*([^<]+)$/.exec(word) ?? [];
    const name = quotedName?.replace(/["'\\]/g, "");
    const end = name ? lines.findIndex((line) => (indented ? line.replace(/^\t+/, "") : line) === name) : -1;
    taken.push(...lines.splice(0, end + 1));
  }
  return taken.map((line) => `${line}\n`).join("");
}

export function formatDockerfile(instructions: readonly Instruction[]): string {
  return instructions
    .map(({ keyword, flags, rest, documents }) => `${[keyword, ...flags, rest].join(" ")}\n${documents}`)
    .join("");
}

/** The first thing in a Dockerfile that Docker's classic builder can't build, in words. */
export function featureOfBuildKit(text: string): string | undefined {
  const frontend = /syntax\s*=\s*(\S+)/i.exec(directivesOf(text))?.[1];
  if (frontend && !/^(docker\.io\/)?docker\/dockerfile\b/.test(frontend)) return `the syntax ${frontend}`;
  const steps = parseDockerfile(text);
  return steps.some(({ documents }) => documents) ? "a here-document" : steps.map(featureOf).find(Boolean);
}

function featureOf({ keyword, flags, rest }: Instruction): string | undefined {
  const flag = flags.find((each) => !CLASSIC_FLAG.test(each));
  if (flag) return `${keyword} ${flag.split("=")[0]}`;
  if (keyword === "ADD" && /(^|[\s"])(git@|(git|ssh):\/\/|https?:\S+\.git(#|\s|"))/.test(rest)) return "ADD from git";
  const argument = /^(ARG|FROM)$/.test(keyword) && PLATFORM_ARGUMENT.exec([...flags, rest].join(" "))?.[0];
  if (argument) return `the argument ${argument}`;
  const isLeftToShell = /^(RUN|CMD|ENTRYPOINT|HEALTHCHECK|ONBUILD)$/.test(keyword);
  return !isLeftToShell && /\$\{\w+[#%/]/.test(rest) ? "a pattern in a variable" : undefined;
}
