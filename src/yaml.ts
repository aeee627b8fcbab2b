import { parseDocument } from "yaml";
import type { z } from "zod";
import { InputError, messageOf } from "./errors.js";
import { formatBytes, LIMITS } from "./limits.js";
import { parseAs } from "./schema.js";
import { decodeDocument } from "./text.js";

/** Reads a YAML file as editors save it, and checks it against its schema. Each error names `source`. */
export function parseYaml<T extends z.ZodType>(bytes: Buffer, schema: T, source: string): z.output<T> {
  if (bytes.length > LIMITS.documentBytes)
    throw new InputError(`${source}: is larger than the limit of ${formatBytes(LIMITS.documentBytes)}`);
  const text = decodeDocument(bytes);
  let value: unknown;
  try {
    const document = parseDocument(text, { logLevel: "silent" });
    if (document.errors[0]) throw document.errors[0];
    value = document.toJS();
  } catch (error) {
    throw new InputError(`${source}: is not valid YAML: ${messageOf(error).split(":\n")[0]}${pastingHint(text)}`);
  }
  if (value === null) throw new InputError(`${source}: is empty`);
  return parseAs(schema, value, source);
}

/** Two things that come along when YAML is copied from a page, and that the parser's message doesn't name. */
function pastingHint(text: string): string {
  if (/^\s*```/.test(text)) return " (it begins with a code fence)";
  const at = text.search(/(^|:)\u00a0/m);
  return at < 0 ? "" : ` (line ${text.slice(0, at + 1).split("\n").length} has a no-break space)`;
}
