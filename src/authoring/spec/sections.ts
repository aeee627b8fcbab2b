export interface Section {
  /** Empty for the text before the first heading. */
  title: string;
  text: string;
  /** The name that it describes, by its heading or by a Sphinx directive such as `.. autoclass::`. */
  describes?: string | undefined;
}

const FENCE = /^\s*(```|~~~)(?!\1*[`~]*\s*$)|^\s*```\s*$/;
const UNDERLINE = /^([=\-~^"'`#*+])\1{2,}\s*$/;
const DIRECTIVE =
  /^\.\. (?:py:|js:)?(?:auto)?(?:class|function|method|decorator|data|attribute|exception)::\s+([\w.]+)/;
const NAME_HEADING = /^`*\.?([\w$.]+)\(|^`+\.?([\w$.]+)`+$/;
const MAX_TITLE = 100;
const HEADINGS: [path: RegExp, heading: RegExp][] = [
  [/\.(md|mdx|markdown)$|^[^.]*$/i, /^#{1,6}\s+(.*?)[\s#]*$/],
  [/\.adoc$/i, /^={1,6}\s+(.*)$/],
  [/\.[1-9]$/, /^\.S[HSh]\s+"?([^"]*)/],
];
/** A README often ends with its project's history. */
const HISTORY =
  /^(change ?(s|log)\b|(version|release|revision) (history|notes)|history$|what'?s new|news$|(recent|notable) changes|(version |v)?\d+\.\d+)/i;
const RELEASE_ENTRY = /^[-*] +\**v?\d+\.\d+(\.\d+)?\b.*(\n[ \t]+\S.*)*\n?/gm;
/** Link targets, pictures, badges, and directives that only stand for a docstring. */
const MARKUP = /^(\.\. (_|image::|\|)|\[!\[|::: |\.\. auto\w+::)/;
const VERSION_NOTE = /^([ \t]*)\.\. version(added|changed)::.*(\n+\1[ \t]+\S.*)*/gm;

/** Splits a page in Markdown, reStructuredText, AsciiDoc or troff at its headings. Lists of changes are left out. */
export function sectionsOf(path: string, page: string): Section[] {
  const marked = HEADINGS.find(([ending]) => ending.test(path))?.[1];
  const lines = page.split("\n");
  const sections: (Section & { level: string })[] = [{ title: "", text: "", level: "" }];
  let heading = { title: "", level: "" };
  let fenced = false;
  for (let at = 0; at < lines.length; at++) {
    const [line = "", next = ""] = lines.slice(at, at + 2);
    if (marked && FENCE.test(line)) fenced = !fenced;
    const isOverline = !marked && UNDERLINE.test(line) && next.trim() !== "" && lines[at + 2] === line;
    if (isOverline) continue;
    const underlined =
      /^\S/.test(line) && !UNDERLINE.test(line) && UNDERLINE.test(next) && !(marked && /^[`~]/.test(next));
    const title = fenced ? undefined : (marked?.exec(line)?.[1] ?? (underlined ? line.trim() : undefined));
    const describes = DIRECTIVE.exec(line)?.[1];
    const current = sections.at(-1) as Section;
    if (title !== undefined) {
      heading = { title, level: underlined ? next.charAt(0) : (line.split(" ")[0] as string) };
      sections.push({ ...heading, text: "" });
      if (underlined) at++;
    } else if (describes) sections.push({ ...heading, text: `${line}\n`, describes });
    else if (current.describes && /^\S/.test(line)) sections.push({ ...heading, text: `${line}\n` });
    else current.text += `${line}\n`;
  }
  return withoutHistory(sections).flatMap(({ title, text, describes }) => {
    const kept = text.replace(RELEASE_ENTRY, "").trimEnd().replace(/^\n+/, "");
    const plain = title.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1").slice(0, MAX_TITLE);
    const [, called, quoted] = NAME_HEADING.exec(plain) ?? [];
    return kept ? { title: plain, text: kept, describes: describes ?? called ?? quoted } : [];
  });
}

/** Drops each section of history, with the sections below it. A level ranks by where it is first used. */
function withoutHistory<T extends Section & { level: string }>(sections: T[]): T[] {
  const levels = [...new Set(sections.map(({ level }) => level))];
  let dropBelow = Number.POSITIVE_INFINITY;
  return sections.filter(({ title, level }) => {
    const rank = levels.indexOf(level);
    if (rank <= dropBelow) dropBelow = HISTORY.test(title) ? rank : Number.POSITIVE_INFINITY;
    return rank < dropBelow;
  });
}

/** A text's paragraphs. Each keeps the examples that follow it. Notes on past versions and link targets are left out. */
export function paragraphsOf(text: string): string[] {
  const paragraphs: string[] = [];
  let fenced = false;
  for (const block of text.replace(VERSION_NOTE, "").split(/\n(?:[ \t]*\n)+/)) {
    const isExample = /^\s*(>>>|```|~~~|\.\. (code|sourcecode|doctest|testcode))/.test(block);
    const last = paragraphs.at(-1);
    const isInside = last !== undefined && indentOf(block) > indentOf(last) && !DIRECTIVE.test(last);
    if (last !== undefined && (fenced || isExample || isInside)) paragraphs[paragraphs.length - 1] += `\n\n${block}`;
    else if (block.trim() && !MARKUP.test(block)) paragraphs.push(block);
    if ((block.match(/^\s*```/gm)?.length ?? 0) % 2 === 1) fenced = !fenced;
  }
  return paragraphs;
}

/** A docstring without the indentation of the code around it. */
export function dedent(docstring: string): string {
  const [first = "", ...rest] = docstring.split("\n");
  const margin = rest.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), 1000);
  return [first, ...rest.map((line) => line.slice(margin))].join("\n");
}

export function indentOf(line: string): number {
  return line.search(/\S|$/);
}
