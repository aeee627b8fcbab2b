import { parseJson } from "../../../episode/action.js";
import { InputError } from "../../../errors.js";
import { chat } from "../../../model/formats/chat.js";
import type { Format, Json } from "../../../model/formats/format.js";
import { messages } from "../../../model/formats/messages.js";
import { objectOf } from "../../../model/formats/parts.js";
import { parseAs } from "../../../schema.js";
import { chatRequest } from "./chat.js";
import { messagesRequest } from "./messages.js";
import { responsesRequest } from "./responses.js";

/** Far more than a real request holds, and few enough to check in a moment. */
const MOST_VALUES = 100_000;

export interface Admitted {
  format: Format;
  /** It is written out afresh, so that the provider can't read it differently than it was checked. */
  body: Json;
  /** The gateway always asks a stream for its usage. This says that the agent didn't, and expects no such chunk. */
  hideUsage: boolean;
}

/**
 * Throws an `InputError` that tells the agent what is not allowed. `echoed` are the fields that the server has put in
 * its own messages so far.
 */
export function admit(format: Format, model: string, json: string, echoed: Iterable<string>): Admitted {
  const value = parseJson(json, "the request");
  checkTree(value);
  const schema = format === chat ? chatRequest(echoed) : format === messages ? messagesRequest : responsesRequest;
  const body: Json = parseAs(schema, value, "the request");
  if (body.model !== model) throw new InputError(`model: only ${model} is allowed`);
  if (format !== chat || !body.stream) return { format, body, hideUsage: false };
  const hideUsage = !objectOf(body.stream_options).include_usage;
  return { format, body: { ...body, stream_options: { include_usage: true } }, hideUsage };
}

/** Some servers fetch the schemas that a JSON schema refers to. */
function checkTree(root: unknown): void {
  const found = [root];
  for (const value of found) {
    const { $ref } = Object(value);
    if (typeof $ref === "string" && !$ref.startsWith("#")) throw new InputError("$ref: must start with #");
    const children: unknown[] = typeof value === "object" && value ? Object.values(value) : [];
    if (found.length + children.length > MOST_VALUES) {
      throw new InputError(`the request holds more than the limit of ${MOST_VALUES} values`);
    }
    for (const child of children) found.push(child);
  }
}
