import { compareText } from "../../collections.js";
import type { Passage } from "./manual.js";
import type { Material } from "./material.js";

const GAP = "[...]";
/** No excerpt is cut shorter than this. Where there is no room for so much, passages are only pointed to. */
const LEAST_BYTES = 450;

/** Quotes the best passages in at most `bytes`, and gives back the rest. Both are in an order that shows no rank. */
export function excerpts(material: Material, bytes: number): { text: string; unquoted: Passage[] } {
  const quoted = material.passages.slice(0, Math.max(0, Math.floor(bytes / LEAST_BYTES / 1.3)));
  const size = (passage: Passage) => Buffer.byteLength(passage.paragraphs.join("\n\n"));
  const texts = new Map<Passage, string>();
  let left = bytes;
  // Short passages go first, so that the long ones share what those leave over.
  for (const [at, passage] of [...quoted].sort((a, b) => size(a) - size(b)).entries()) {
    const text = quote(passage, left / (quoted.length - at), material.relevance);
    if (text) texts.set(passage, text);
    left -= Buffer.byteLength(text);
  }
  return {
    text: inOrder([...texts.keys()])
      .map((passage) => texts.get(passage))
      .join(""),
    unquoted: inOrder(material.passages.filter((passage) => !texts.has(passage))),
  };
}

/** Where a reader finds a passage. A definition's file is not named, since the fault may lie in it. */
export function placeOf({ kind, file, title, describes }: Passage): string {
  if (kind === "docstring" && describes) return `The docstring of \`${describes}\``;
  const page = kind === "page" ? file : `The docstring of the module \`${moduleName(file)}\``;
  return [page, title && `"${title}"`, describes && !title.includes(describes) && `\`${describes}\``]
    .filter(Boolean)
    .join(", ");
}

function moduleName(file: string): string {
  return file
    .replace(/(\/__init__)?\.py$/, "")
    .split("/")
    .at(-1) as string;
}

function inOrder(passages: Passage[]): Passage[] {
  return passages.sort((a, b) => compareText(placeOf(a), placeOf(b)));
}

/** The opening paragraph and the most relevant others that fit. Empty if none does. */
function quote(passage: Passage, bytes: number, relevance: Material["relevance"]): string {
  const { paragraphs } = passage;
  const render = (chosen: ReadonlyMap<number, string>): string => {
    const parts = paragraphs.map((_, at) => chosen.get(at) ?? GAP);
    const text = parts.filter((part, at) => part !== GAP || !parts[at - 1]?.endsWith(GAP)).join("\n\n");
    return `### ${placeOf(passage)}\n\n${text.replace(/^/gm, "> ").replace(/ +$/gm, "")}\n\n`;
  };
  const ranked = paragraphs
    .map((text, at) => ({
      text,
      at,
      score: at === 0 && text.length < bytes / 3 ? 1000 : relevance(text) / Math.log(50 + text.length),
    }))
    .sort((a, b) => b.score - a.score);
  const chosen = new Map<number, string>();
  for (const { text, at } of ranked.slice(0, 40)) {
    const lines = text.split("\n");
    const room = bytes - Buffer.byteLength(render(chosen));
    let count = 0;
    for (let used = 20; count < lines.length; count++) {
      used += Buffer.byteLength(lines[count] as string) + 3;
      if (used > room) break;
    }
    if (count === lines.length) chosen.set(at, text);
    else if (count >= 4) chosen.set(at, `${lines.slice(0, count).join("\n")}\n${GAP}`);
  }
  return chosen.size > 0 ? render(chosen) : "";
}
