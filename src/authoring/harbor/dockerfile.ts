import { posix } from "node:path";
import { TaskError } from "../../errors.js";

/** One instruction of a Dockerfile, on one line. */
export interface Instruction {
  /** In capitals. */
  keyword: string;
  /** Such as `--from=builder`. */
  flags: string[];
  rest: string;
}

/** Comments and blank lines are dropped, and continued lines are joined, as the builder does. */
export function parseDockerfile(text: string): Instruction[] {
  const lines = text.split("\n").filter((line) => !/^\s*(#|$)/.test(line));
  const joined = `${lines.join("\n")}\n`.replace(/\\[ \t]*\n/g, "");
  return [...joined.matchAll(/^[ \t]*(\S+)((?:[ \t]+--\S+)*)[ \t]*(.*)$/gm)].map(
    ([, keyword = "", flags = "", rest = ""]) => ({
      keyword: keyword.toUpperCase(),
      flags: flags.match(/\S+/g) ?? [],
      rest: rest.trim(),
    }),
  );
}

export function formatDockerfile(instructions: readonly Instruction[]): string {
  return instructions.map(({ keyword, flags, rest }) => `${[keyword, ...flags, rest].join(" ")}\n`).join("");
}

/** The same steps, for a context whose files have been moved into `folder`. */
export function copyingFrom(folder: string, instructions: readonly Instruction[]): Instruction[] {
  return instructions.map((instruction) => {
    const { keyword, flags, rest } = instruction;
    if (!["COPY", "ADD"].includes(keyword) || flags.some((flag) => flag.startsWith("--from="))) return instruction;
    const words = wordsOf(rest);
    if (words.length < 2) throw new TaskError(`its Dockerfile's ${keyword} ${rest} lacks a source or a destination`);
    const moved = (source: string) => (/^(\w+:\/\/|git@)/.test(source) ? source : folder + posix.join("/", source));
    return { keyword, flags, rest: JSON.stringify([...words.slice(0, -1).map(moved), words.at(-1)]) };
  });
}

function wordsOf(rest: string): string[] {
  try {
    const words: unknown = JSON.parse(rest);
    if (Array.isArray(words)) return words.map(String);
  } catch {
    // It is in the form of plain words.
  }
  return (rest.match(/\S+/g) ?? []).map((word) => word.replace(/^"(.*)"$/, "$1"));
}
