import type { TreeFile } from "../tree/tree.js";
import { MAX_FILE_BYTES } from "./language.js";

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** UTF-8, or else Latin-1, with no byte order mark and with LF line endings. */
export function decodeText(content: Buffer): string {
  let text: string;
  try {
    text = utf8.decode(content);
  } catch {
    text = content.toString("latin1");
  }
  return text.replace(/\r\n?/g, "\n");
}

/** A file's decoded text, or undefined if it is binary or too large to compare line by line. */
export function comparableText({ content }: TreeFile): string | undefined {
  return content.length > MAX_FILE_BYTES || content.includes(0) ? undefined : decodeText(content);
}

/** Spaces in place of all but the line breaks. */
export function blank(text: string): string {
  return text.replace(/[^\n]/g, " ");
}
