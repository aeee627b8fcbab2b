import { randomBytes } from "node:crypto";
import type { Json, ResultSlot } from "./format.js";

// What the formats share. Servers leave fields out, or give them other types, so nothing here throws.

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function objectsIn(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** The texts of a content, which is a string or a list of parts. */
export function textsIn(content: unknown): string[] {
  return typeof content === "string" ? [content] : objectsIn(content).flatMap(({ text }) => stringOf(text) || []);
}

/** The fields that have a value. */
export function defined(fields: Json): Json {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** A call's arguments as an object, whether they came as one or as its JSON. Anything else stays as it is. */
export function parseArguments(given: unknown): unknown {
  if (typeof given !== "string") return given ?? {};
  try {
    const value = JSON.parse(given.trim() || "{}");
    return isObject(value) ? value : given;
  } catch {
    return given;
  }
}

/** Arguments to send back. A server that parses them for its prompt refuses a history in which they are no JSON. */
export function sendableArguments(given: unknown): unknown {
  return given && isObject(parseArguments(given)) ? given : "{}";
}

/** Gives each call of a turn its own id, or a new one if that is empty or taken. Some servers insist on nine letters. */
export function distinctIds(): (given: unknown) => string {
  const taken = new Set([""]);
  return (given) => {
    const id = taken.has(stringOf(given)) ? randomBytes(5).toString("hex").slice(1) : stringOf(given);
    taken.add(id);
    return id;
  };
}

/** The result that is the field `key` of `holder`. `textType` is the type of a part that holds text. */
export function resultSlot(callId: unknown, holder: Json, key: string, textType: string): ResultSlot {
  const content = holder[key];
  return {
    callId: stringOf(callId),
    texts: textsIn(content),
    failed: holder.is_error === true,
    append(text) {
      holder[key] = Array.isArray(content) ? [...content, { type: textType, text }] : `${stringOf(content)}\n\n${text}`;
    },
  };
}

/** Without the items at its end that are only thinking, which no server takes as the end of a turn. */
export function withoutFinal(items: Json[], isThinking: (item: Json) => boolean): Json[] {
  return items.slice(0, items.findLastIndex((item) => !isThinking(item)) + 1);
}
