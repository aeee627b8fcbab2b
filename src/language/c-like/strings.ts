const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|u\{0*[\da-fA-F]{1,5}\}|[0-7]{1,3}|[\s\S])/g;
const CONTROLS: Record<string, string> = { "\n": "", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** What the text between a string's quotes means. The two languages' escapes are read as one set. */
export function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (whole, code: string) => {
    if (/^[xuU]./.test(code)) return String.fromCodePoint(Number.parseInt(code.replace(/[xuU{}]/g, ""), 16));
    if (/^[0-7]/.test(code)) return String.fromCodePoint(Number.parseInt(code, 8));
    return code === "a" ? whole : (CONTROLS[code] ?? code);
  });
}

/** The text of comments, without the marks that make them comments. */
export function commentText(comments: readonly string[]): string | undefined {
  const bare = comments.map((comment) =>
    comment.startsWith("//") ? comment.replace(/^\/\/ ?/, "") : comment.slice(2, -2).replace(/^[ \t]*\* ?/gm, ""),
  );
  return bare.join("\n").trim() || undefined;
}
