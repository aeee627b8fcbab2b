import type { Reply } from "./http.js";

/**
 * What a failed request comes to:
 * - `busy`: the service or the account is at its limit, or failed midway. It is retried, and never the request's fault.
 * - `failing`: an error or no answer. It is retried, and a harmless request then shows whose fault it is.
 * - `too_long`: the request is more than the model's context window.
 * - `malformed_call`: the model wrote a tool call that the server couldn't parse.
 * - `refused`: anything else. Sending it again won't help.
 */
export type Fault = "busy" | "failing" | "too_long" | "malformed_call" | "refused";

/** The service works, and will not answer this request. */
export class RequestRejected extends Error {
  override readonly name = "RequestRejected";
  readonly fault: Fault;

  constructor(readonly reply: Reply) {
    super(`the model's service rejected the request: ${describeFailure(reply)}`);
    this.fault = faultOf(reply);
  }
}

const RATE_LIMIT = /rate[ _]limit|tokens per (min|hour|day)|\bTP[MD]\b/i;
const MALFORMED_CALL = /tool_use_failed|(failed to|error) pars(e|ing) tool[ _]call/i;
const TOO_LONG = new RegExp(
  [
    "context[ _](length|window|size|limit)",
    "(prompt|input) is too long",
    "request[ _]too[ _]large",
    "too many (input )?tokens",
    "input token count",
    "must be <= \\d+\\. Given",
    "maximum (model|prompt|allowed|input|allowed input) length",
  ].join("|"),
  "i",
);

export function faultOf({ status, text }: Reply): Fault {
  // A spent quota also comes as 429, and waiting won't refill it.
  if (status === 429 && text.includes("insufficient_quota")) return "refused";
  // A request that is more than the account's tier takes in a minute is worded much like a full context.
  if ([402, 429, 503, 529].includes(status) || ([400, 413].includes(status) && RATE_LIMIT.test(text))) return "busy";
  const aboutTheRequest = [400, 422, 500].includes(status);
  if (aboutTheRequest && MALFORMED_CALL.test(text)) return "malformed_call";
  if (status === 413 || (aboutTheRequest && TOO_LONG.test(text))) return "too_long";
  return [0, 408, 409].includes(status) || status >= 500 ? "failing" : "refused";
}

/** Whether the same request may do better later. */
export function isTransient(reply: Reply): boolean {
  return ["busy", "failing"].includes(faultOf(reply));
}

export function describeFailure({ status, text }: Reply): string {
  const cause = (errorMessage(text) ?? text).replace(/\s+/g, " ").trim().slice(0, 500);
  return status === 0 ? cause : `HTTP ${status}: ${cause}`;
}

function errorMessage(text: string): string | undefined {
  try {
    const { error, message, choices } = JSON.parse(text);
    return [error?.message, error, message, choices?.[0]?.error?.message].find((each) => typeof each === "string");
  } catch {
    return undefined;
  }
}
