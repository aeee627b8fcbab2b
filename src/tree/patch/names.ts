import { toBytes, toText } from "../../text.js";

// A patch is handled as Latin-1, in which each byte is one character. These convert paths to and from that form.

const ESCAPES: Record<string, string> = {
  a: "\x07",
  b: "\b",
  t: "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  '"': '"',
  "\\": "\\",
};
const LETTERS = Object.fromEntries(Object.entries(ESCAPES).map(([letter, char]) => [char, letter]));

/** A path as git writes it: in C quotes if it has anything but printable ASCII. */
export function quoteName(path: string): string {
  const raw = toBytes(path).toString("latin1");
  const quoted = raw.replace(
    /[^ -~]|["\\]/g,
    (char) => `\\${LETTERS[char] ?? char.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return quoted === raw ? raw : `"${quoted}"`;
}

export function unquoteName(name: string): string {
  const raw = /^".*"$/s.test(name)
    ? name
        .slice(1, -1)
        .replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
          code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
        )
    : name;
  return toText(Buffer.from(raw, "latin1"));
}

export const NO_FILE = "/dev/null";
const DATE = /[\t ](\d\d)?\d\d-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?( [-+]\d\d:?\d\d)?$/;
const QUOTED = /^"(?:[^"\\]|\\.){0,20000}"/;

/** The name on a --- or +++ line. It ends at a tab or, in a plain unified diff, at a date. */
export function readName(text: string, mayBeDated: boolean): string {
  if (/^\/dev\/null(\s|$)/.test(text)) return NO_FILE;
  const date = mayBeDated ? DATE.exec(text) : null;
  const dated = date && text.slice(0, date.index);
  const name = QUOTED.exec(text)?.[0] ?? (date?.[0].startsWith(" ") ? dated?.trimEnd() : dated);
  return unquoteName(name ?? text.split(/[\t\r]/, 1).join(""));
}

/** Whether a --- or +++ line is dated at the epoch, which is how diff -N marks a missing file. */
export function hasEpochDate(text: string): boolean {
  const [, day, time, hours, minutes] =
    /\t(1970-01-01|1969-12-31) (\d\d:\d\d:00)(?:\.0+)? ([-+]\d\d):?(\d\d)\r?$/.exec(text) ?? [];
  return Date.parse(`${day}T${time}${hours}:${minutes}`) === 0;
}

/** The two names on a `diff --git` line, or none if they differ by more than a prefix. Later lines then give them. */
export function splitNames(text: string): string[] {
  // Names may hold spaces, but the two have as many slashes, so the middle slash ends the second prefix.
  const parts = text.split("/", 1000);
  const rest = parts.slice((parts.length + 1) / 2).join("/");
  const end = parts.length === 1 ? (text.length - 1) / 2 : text.indexOf("/") + 1 + rest.length;
  const names = [text.slice(0, end), text.slice(end + 1)];
  return /[ \t]/.test(text.charAt(end)) && names[0]?.endsWith(rest) ? names.map(unquoteName) : [];
}
