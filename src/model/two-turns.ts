import { InputError } from "../errors.js";
import { describeFailure, RequestRejected } from "./failure.js";
import type { Message, Prompt, Tool } from "./formats/format.js";
import type { Answer, Model } from "./model.js";
import type { Call } from "./service.js";

const TOOL: Tool = {
  name: "list_files",
  description: "List the files in a folder.",
  parameters: { type: "object", properties: { path: { type: "string" } } },
};
const OPENING: Message = { role: "user", text: "This is a check of the connection. Call list_files, and then say OK." };

/** The marks that models' chat templates put round a tool call, and that a server's parser should have taken out. */
const CALL_MARKS =
  /<tool_call>|<function=|<\|tool[_▁ ]?calls?\b|<｜tool▁call|\[TOOL_CALLS\]|<\|python_tag\|>|<invoke name=/;

export const NO_TOOL_PARSER =
  "the model writes its tool calls as text, so its server has no tool parser for it. " +
  "llama.cpp needs --jinja; vLLM needs --enable-auto-tool-choice and --tool-call-parser";

export function holdsUnparsedCall(text: string): boolean {
  return CALL_MARKS.test(text);
}

/**
 * Plays a harmless tool call and its result, and gives the model's first turn. Throws an `InputError` if the service
 * refuses either turn: it would otherwise give its model a score of 0 on every task.
 */
export async function playTwoTurns(model: Model, call: Call, form: Omit<Prompt, "messages"> = {}): Promise<Answer> {
  const { spec } = model.service.endpoint;
  const ask = (which: string, messages: Message[]) =>
    model.generate({ tools: [TOOL], ...form, messages }, call).catch((error) => {
      if (!(error instanceof RequestRejected) || error.fault === "malformed_call") throw error;
      const hint = messages.length === 1 ? hintFor(model, error.reply.text) : "";
      throw new InputError(`${spec}: the service refuses ${which} (${describeFailure(error.reply)})${hint}`);
    });
  const turn = await ask("a harmless request with tools", [OPENING]);
  const results = turn.calls.map(({ id }) => ({ callId: id, text: "README.md" }));
  const next: Message = results.length > 0 ? { role: "results", results } : { role: "user", text: "Say OK." };
  await ask("the second turn of a harmless conversation", [OPENING, { role: "model", turn }, next]);
  return turn;
}

function hintFor({ service: { endpoint } }: Model, refusal: string): string {
  if (endpoint.provider === "openai" && /responses|reasoning/i.test(refusal))
    return `; try openai-responses:${endpoint.model}`;
  return /tool|function/i.test(refusal) ? `; if it takes no tools, try oneshot:${endpoint.spec}` : "";
}
