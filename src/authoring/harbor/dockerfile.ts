import { posix } from "node:path";
import { TaskError } from "../../errors.js";
import type { Instruction } from "../../sandbox/dockerfile.js";

/** The same steps, for a context whose files have been moved into `folder`. */
export function copyingFrom(folder: string, instructions: readonly Instruction[]): Instruction[] {
  const moved = (source: string) => folder + posix.join("/", source);
  return instructions.map((instruction) => {
    const { keyword, flags, rest, documents } = instruction;
    if (keyword === "RUN") return { ...instruction, flags: flags.map((flag) => mountingFrom(moved, flag)) };
    if (!["COPY", "ADD"].includes(keyword) || flags.some((flag) => flag.startsWith("--from="))) return instruction;
    const words = wordsOf(rest);
    if (words.length < 2) throw new TaskError(`its Dockerfile's ${keyword} ${rest} lacks a source or a destination`);
    const keepsParents = flags.some((flag) => /^--parents(=true)?$/.test(flag));
    const sources = words.slice(0, -1).map((source) => {
      if (/^(\w+:\/\/|git@|<<)/.test(source)) return source;
      // --parents makes the folders that follow "/./".
      const [, before = "", after = source] = /^(.*?)\/\.\/(.*)$/.exec(source) ?? [];
      return keepsParents ? `${posix.join(moved(before), ".").replace(/\/$/, "")}/./${after}` : moved(source);
    });
    const all = [...sources, words.at(-1)];
    // A list in JSON has no here-documents.
    return { ...instruction, rest: documents ? all.join(" ") : JSON.stringify(all) };
  });
}

/** A mount is of the context unless it has another type, or names a stage. */
function mountingFrom(moved: (source: string) => string, flag: string): string {
  if (!flag.startsWith("--mount=")) return flag;
  const fields = flag.slice("--mount=".length).replaceAll('"', "").split(",");
  if (fields.some((field) => /^(from=|type=(?!bind$))/i.test(field))) return flag;
  const source = fields.findLast((field) => /^(source|src)=/i.test(field));
  const others = fields.filter((field) => field !== source);
  return `--mount=${[...others, `source=${moved(source?.replace(/^\w+=/, "") ?? "")}`].join(",")}`;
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
