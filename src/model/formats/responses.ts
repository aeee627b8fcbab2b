import type { Format, Json, Message, ToolCall, Turn } from "./format.js";
import {
  defined,
  distinctIds,
  objectOf,
  objectsIn,
  parseArguments,
  resultSlot,
  sendableArguments,
  stringOf,
  textsIn,
  withoutFinal,
} from "./parts.js";

const ENDINGS: Record<string, Turn["ending"]> = {
  max_output_tokens: "cut",
  model_context_window_exceeded: "full",
  context_length_exceeded: "full",
  content_filter: "refused",
};

const isThinking = ({ type }: Json) => type === "reasoning";
/** Every kind of tool that the client runs has items whose types end so. */
const isCall = ({ type }: Json) => stringOf(type).endsWith("_call");
const isResult = ({ type }: Json) => /_(call|search)_output$/.test(stringOf(type));

/** OpenAI's Responses. Nothing is stored at the provider, so each request holds the whole conversation. */
export const responses: Format = {
  path: "/responses",

  write: ({ system, messages, tools }) =>
    defined({
      instructions: system,
      input: messages.flatMap(writeMessage),
      // A strict tool may have no optional field.
      tools: tools?.map((tool) => ({ type: "function", ...tool, strict: false })),
      store: false,
      include: ["reasoning.encrypted_content"],
    }),

  withSettings(request, { temperature, reasoningEffort: effort, maxOutputTokens }) {
    const reasoning = effort && { ...objectOf(request.reasoning), effort };
    return { ...request, ...defined({ temperature, reasoning, max_output_tokens: maxOutputTokens }) };
  },

  read(reply) {
    const { output, status, incomplete_details, error } = objectOf(reply);
    if (!Array.isArray(output)) return undefined;
    const idOf = distinctIds();
    const calls: ToolCall[] = [];
    const items = withoutFinal(objectsIn(output), isThinking).map((item) => {
      if (!isCall(item)) return item;
      const call_id = idOf(item.call_id);
      calls.push(toCall(call_id, item));
      return {
        ...item,
        call_id,
        ...(item.type === "function_call" && { arguments: sendableArguments(item.arguments) }),
      };
    });
    const parts = objectsIn(output).flatMap((item) => (item.type === "message" ? objectsIn(item.content) : []));
    const refusal = parts.map((part) => stringOf(part.refusal)).join("");
    const reason = stringOf(objectOf(incomplete_details).reason ?? objectOf(error).code);
    return {
      text: textsIn(parts).join("") || refusal,
      calls,
      items,
      ending: refusal ? "refused" : (ENDINGS[reason] ?? (status === "failed" ? "error" : "done")),
    };
  },

  assemble(events) {
    const output = events.flatMap(({ type, item }) => (type === "response.output_item.done" ? [item] : []));
    const last = objectOf(events.findLast(({ response }) => response)?.response);
    return { ...last, output: output.length > 0 ? output : (last.output ?? []) };
  },

  isLast: ({ type }) => type === "response.completed" || type === "response.incomplete",

  resultsIn: ({ input }) =>
    objectsIn(input)
      .filter(isResult)
      .map((item) => {
        const slot = resultSlot(item.call_id, item, "output", "input_text");
        return item.type === "tool_search_output" ? { ...slot, append: undefined } : slot;
      }),

  // A model that does no reasoning has none to encrypt.
  fallbacks: [{ refusal: /encrypted.content/i, change: ({ include: _, ...request }) => request }],
};

function toCall(id: string, { type, call_id, name, arguments: json, input, action, operation }: Json): ToolCall {
  const tool = stringOf(name) || stringOf(type).replace(/_call$/, "");
  return { id, givenId: stringOf(call_id), name: tool, input: input ?? action ?? operation ?? parseArguments(json) };
}

function writeMessage(message: Message): Json[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "results")
    return message.results.map(({ callId, text }) => ({ type: "function_call_output", call_id: callId, output: text }));
  if (!message.edited) return message.turn.items;
  // An item's id ties it to the reasoning before it.
  return message.turn.items.filter((item) => !isThinking(item)).map(({ id: _, ...item }) => item);
}
