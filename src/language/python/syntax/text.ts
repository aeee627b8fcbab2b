export const COMMENT_OR_STRING =
  /#.*|("""|''')(?:\\[\s\S]|[^\\])*?(?:\1|$)|(["'])(?:\\\r?[\s\S]|[^\\\n])*?(?:\2|(?=\n)|$)/g;

const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[0-7]{1,3}|[\n\\'"abfnrtv])/g;
const CONTROLS: Record<string, string> = { "\n": "", a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** What the text between a Python string's quotes means, given the prefix before them. */
export function decodeString(content: string, prefix: string): string {
  const text = prefix.includes("f") ? content.replace(/([{}])\1/g, "$1") : content;
  if (prefix.includes("r")) return text;
  return text.replace(ESCAPE, (_, code: string) => {
    if (/^[xuU]/.test(code)) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    if (/^\d/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    return CONTROLS[code] ?? code;
  });
}
