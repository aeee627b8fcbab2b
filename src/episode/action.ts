import { z } from "zod";
import { InputError, messageOf } from "../errors.js";
import { formatBytes, LIMITS } from "../limits.js";
import { parseAs } from "../schema.js";
import { ACTION_TYPES } from "../task/schema.js";

/** Linux takes no longer argument. */
const ARGUMENT_BYTES = 128 * 1024 - 1;

const argument = z
  .string()
  .refine((text) => !text.includes("\0"), "must hold no NUL character")
  .refine((text) => Buffer.byteLength(text) <= ARGUMENT_BYTES, "is longer than the limit of 128 KB");
const path = argument.describe("From the root of the repository.");
const line = z.int().min(1).nullish();

/** The fields of each action, and what it does. Tool definitions are made from these. */
export const ACTIONS = {
  list_files: z.strictObject({ path: path.nullish() }).describe("List the files in the repository, or below a folder."),
  read_file: z
    .strictObject({ path, start_line: line, end_line: line })
    .describe("Read a file, or the lines from start_line to end_line. The first line is 1."),
  search: z
    .strictObject({ pattern: argument.min(1), path: path.nullish() })
    .describe("Find the lines that match a regular expression in the style of Perl, as path:line:text."),
  write_file: z.strictObject({ path, content: z.string() }).describe("Create a file, or replace all of it."),
  edit_file: z
    .strictObject({ path, old: z.string().min(1), new: z.string() })
    .describe("Replace the text `old`, which must occur exactly once in the file, with `new`."),
  apply_patch: z
    .strictObject({ patch: z.string() })
    .describe("Apply a patch in the format of git diff, whole or not at all."),
  run: z
    .strictObject({
      command: argument.min(1),
      timeout_s: z.number().positive().nullish(),
      background: z.boolean().nullish().describe("Leave it running until the episode ends, with its output in a file."),
    })
    .describe("Run a shell command at the root. There is no network, and all that it starts ends with it."),
  run_tests: z
    .strictObject({
      args: z
        .union([z.array(argument).max(1000), argument])
        .nullish()
        .describe("More arguments for the test runner."),
    })
    .describe("Run the public tests."),
  submit: z
    .strictObject({ message: z.string().nullish() })
    .describe("End the episode. The files as they stand are graded."),
} satisfies Record<ActionType, z.ZodObject>;

export type ActionType = (typeof ACTION_TYPES)[number];
export type Action = { [T in ActionType]: { type: T } & z.output<(typeof ACTIONS)[T]> }[ActionType];

/** Reads an action, or its JSON. Throws an `InputError` that tells the agent what is wrong with it. */
export function parseAction(input: unknown): Action {
  const value = typeof input === "string" ? parseJson(input, "the action") : input;
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new InputError('an action must be a JSON object, such as {"type": "list_files"}');
  }
  const { type, ...fields } = value as { type?: ActionType };
  if (!type || !ACTION_TYPES.includes(type)) {
    const given = typeof type === "string" ? JSON.stringify(type.slice(0, 100)) : "none";
    throw new InputError(`type: expected one of ${ACTION_TYPES.join(", ")}; got ${given}`);
  }
  const action = { type, ...parseAs(ACTIONS[type], fields, type) } as Action;
  checkSize(sizeOf(action), "the action");
  return action;
}

/** The length of all the text in an action. */
export function sizeOf(action: Action): number {
  return Object.values(action)
    .flat()
    .reduce<number>((sum, each) => sum + (typeof each === "string" ? each.length : 0), 0);
}

/** Reads untrusted JSON within the limits on a message. `what` names it in an error. */
export function parseJson(text: string, what: string): unknown {
  checkSize(text.length, what);
  // Before parsing, because very deep JSON takes seconds and gigabytes to parse.
  for (let at = 0, depth = 0, quoted = false; at < text.length; at++) {
    const char = text[at];
    if (quoted) {
      if (char === "\\") at++;
      else if (char === '"') quoted = false;
    } else if (char === '"') quoted = true;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > LIMITS.messageDepth) {
      throw new InputError(`${what} is nested deeper than the limit of ${LIMITS.messageDepth}`);
    }
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`${what} is not valid JSON: ${messageOf(error)}`);
  }
}

function checkSize(size: number, what: string): void {
  if (size > LIMITS.messageBytes) {
    throw new InputError(`${what} is larger than the limit of ${formatBytes(LIMITS.messageBytes)}`);
  }
}
