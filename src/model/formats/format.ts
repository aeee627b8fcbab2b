import type { ModelSettings } from "../settings.js";

export type Json = Record<string, unknown>;

/** One provider's API: how a request is written, and how a reply is read. No function here does any I/O. */
export interface Format {
  /** Below the API's address. */
  readonly path: string;
  /** A request, less its model and the user's settings. */
  write(prompt: Prompt): Json;
  withSettings(request: Json, settings: ModelSettings): Json;
  /** Undefined if the reply is no answer. */
  read(reply: unknown): Turn | undefined;
  /** Puts a stream's events together as a reply, with all that `read` needs but nothing to send back. */
  assemble(events: readonly Json[]): Json;
  /** Whether an event is the last of a stream that went well. */
  isLast(event: Json): boolean;
  /** The tools' results in a request, in order. */
  resultsIn(request: Json): ResultSlot[];
  /** Changes to a request that some servers need. Each is made once a refusal has asked for it. */
  readonly fallbacks: readonly Fallback[];
}

export interface Fallback {
  refusal: RegExp;
  change(request: Json): Json;
}

export interface Prompt {
  system?: string | undefined;
  messages: readonly Message[];
  tools?: readonly Tool[] | undefined;
  seed?: number | undefined;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Json;
}

export type Message =
  | { role: "user"; text: string }
  /** `edited` says that what came before the turn has changed since, which breaks any signature on its thinking. */
  | { role: "model"; turn: Turn; edited?: boolean }
  | { role: "results"; results: readonly { callId: string; text: string }[] };

/** What a model said in one reply. */
export interface Turn {
  text: string;
  calls: ToolCall[];
  /** The turn as it came, with whatever fields the server put in it. Empty if there is nothing to send back. */
  items: Json[];
  /** `cut` is at the limit on a reply's length, and `full` at that of the context window. */
  ending: "done" | "cut" | "full" | "refused" | "error";
}

export interface ToolCall {
  /** No other call of the turn has it. */
  id: string;
  /** As the server gave it, which may be empty. */
  givenId: string;
  name: string;
  /** An object, or else the model's own text. */
  input: unknown;
}

/** A tool's result, where it stands in a request. */
export interface ResultSlot {
  callId: string;
  texts: string[];
  failed: boolean;
  /** Adds to the result, in that request. Undefined for a kind of result that holds no text. */
  append: ((text: string) => void) | undefined;
}
