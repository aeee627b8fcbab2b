import { DEFAULT_WORKSPACE } from "../../task/workspace.js";
import { ancestorsOf, type Changes, isIgnored, isTreePath, type Tree, type TreeFile } from "../../tree/tree.js";

interface Block {
  /** The last line of text before it. */
  caption: string;
  /** What follows its opening fence. */
  info: string;
  text: string;
}

/** Blocks in these languages explain a fix, and are no file's content unless the file is of that kind. */
const COMMENTARY = /^(diff|patch|console|shell|bash|sh|pycon|text)\b/i;
const LONGEST_LABEL = 2000;

/**
 * The whole files in a model's reply. A block is named on the line before it, on its fence, or in a comment on its
 * first line. Only if no block is named are they matched to `sources` by their content.
 */
export function filesInReply(reply: string, repo: Tree, sources: readonly string[]): Changes {
  const blocks = codeBlocks(withoutThinking(reply));
  const named = blocks.flatMap((block): [string, string][] => {
    const path = pathOf(block, repo);
    return path === undefined || (path.endsWith(".py") && COMMENTARY.test(block.info)) ? [] : [[path, block.text]];
  });
  const code = blocks.flatMap(({ info, text }) => (COMMENTARY.test(info) ? [] : [text]));
  const files = new Map<string, TreeFile>();
  for (const [path, text] of named.length > 0 ? named : guessFiles(code, repo, sources)) {
    if (isExcerpt(text, files.get(path))) continue;
    files.set(path, { mode: repo.get(path)?.mode === "100755" ? "100755" : "100644", content: Buffer.from(text) });
  }
  return files;
}

/** A server with no parser for reasoning leaves it in the text. Some templates write the opening tag themselves. */
function withoutThinking(reply: string): string {
  const end =
    /^\s*<think(?:ing)?>.*?(?:<\/think(?:ing)?>|$)/s.exec(reply) ?? /^.*?(?:^|\n)<\/think>[ \r]*\n/s.exec(reply);
  return reply.slice(end?.[0].length ?? 0);
}

/** Whether a block only points at a part of a file that the reply has already given whole. */
function isExcerpt(text: string, whole: TreeFile | undefined): boolean {
  return whole !== undefined && text.length < whole.content.length / 2 && !holdsHalfOf(text, whole);
}

/** A block that is never closed was cut off, and is left out. */
function codeBlocks(reply: string): Block[] {
  const blocks: Block[] = [];
  let caption = "";
  let open: { indent: number; fence: string; info: string; lines: string[] } | undefined;
  for (const line of reply.split(/\r?\n/)) {
    const [, spaces = "", fence = "", info = ""] = /^( *)(`{3,}|~{3,}|)(.*)/.exec(line) ?? [];
    if (!open) {
      if (fence && !info.includes("```")) open = { indent: spaces.length, fence, info: info.trim(), lines: [] };
      else if (line.trim()) caption = line;
      // A fence that is indented further, as in a docstring, closes nothing.
    } else if (fence.startsWith(open.fence) && !info.trim() && spaces.length <= open.indent) {
      blocks.push({ caption, info: open.info, text: open.lines.join("") });
      [open, caption] = [undefined, ""];
    } else open.lines.push(`${line.slice(Math.min(open.indent, spaces.length))}\n`);
  }
  return blocks;
}

function pathOf({ caption, info, text }: Block, repo: Tree): string | undefined {
  const comment = /^#.*/.exec(text)?.[0] ?? "";
  const [onFence = "", before = "", within = ""] = [info, caption, comment].map((each) => each.slice(0, LONGEST_LABEL));
  const exact = [onFence.replace(/^\w+(\s+|:|$)/, ""), before, within].map(bare).find((path) => isFile(path, repo));
  if (exact !== undefined) return exact;
  // In a sentence, only a file that exists counts, and only if no other is mentioned beside it.
  const words = `${onFence} ${before}`.split(/[\s`*"'():,=]+/).map((word) => word.replace(/\.$/, ""));
  const mentioned = new Set(words.filter((word) => repo.has(word)));
  const [path] = mentioned;
  return mentioned.size === 1 && holdsHalfOf(text, repo.get(path as string)) ? path : undefined;
}

/** A label without its Markdown, or a word such as "File:". */
function bare(label: string): string {
  return label
    .replace(/[`*"]/g, "")
    .replace(/^[\s#>-]*(\d+\. )?((new )?(file(name)?|path|title)\s*[:=]\s*)?/i, "")
    .trim()
    .replace(/:$/, "")
    .replace(new RegExp(`^(\\.|${DEFAULT_WORKSPACE.path})/`), "");
}

function isFile(path: string, repo: Tree): boolean {
  if (repo.has(path)) return true;
  const plausible = /^[\w./-]+\.[a-z]\w*$/i.test(path) && isTreePath(path) && !isIgnored(path);
  return plausible && !ancestorsOf(path).some((folder) => repo.has(folder));
}

function guessFiles(blocks: string[], repo: Tree, sources: readonly string[]): [string, string][] {
  const longestFirst = blocks.toSorted((a, b) => b.length - a.length);
  const candidates = sources.filter((path) => repo.get(path)?.content.length);
  return candidates.flatMap((path): [string, string][] => {
    const text = longestFirst.find((each) => candidates.length === 1 || holdsHalfOf(each, repo.get(path)));
    return text === undefined ? [] : [[path, text]];
  });
}

/** Tells a file's new content from a snippet that is only about it. */
function holdsHalfOf(text: string, file: TreeFile | undefined): boolean {
  const given = new Set(text.split("\n").map((line) => line.trim()));
  const lines = (file?.content.toString().split("\n") ?? []).map((line) => line.trim()).filter(Boolean);
  return lines.filter((line) => given.has(line)).length > lines.length / 2;
}
