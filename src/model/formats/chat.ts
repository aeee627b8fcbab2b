import type { Format, Json, Message, Turn } from "./format.js";
import {
  defined,
  distinctIds,
  isObject,
  objectOf,
  objectsIn,
  parseArguments,
  resultSlot,
  sendableArguments,
  stringOf,
  textsIn,
} from "./parts.js";

const ENDINGS: Record<string, Turn["ending"]> = {
  length: "cut",
  model_length: "full",
  model_context_window_exceeded: "full",
  content_filter: "refused",
  error: "error",
};

/** OpenAI's Chat Completions, which most other servers speak too. */
export const chat: Format = {
  path: "/chat/completions",

  write: ({ system, messages, tools, seed }) =>
    defined({
      messages: [...(system ? [{ role: "system", content: system }] : []), ...messages.flatMap(writeMessage)],
      tools: tools?.map((tool) => ({ type: "function", function: tool })),
      seed,
    }),

  withSettings(request, { temperature, reasoningEffort, maxOutputTokens }) {
    // OpenAI's newer models refuse this name for the limit and say so. Other servers ignore the newer one in silence.
    const limit = "max_completion_tokens" in request ? "max_completion_tokens" : "max_tokens";
    return { ...request, ...defined({ temperature, reasoning_effort: reasoningEffort, [limit]: maxOutputTokens }) };
  },

  read(reply) {
    const [choice] = objectsIn(objectOf(reply).choices);
    if (!choice) return undefined;
    const message = objectOf(choice.message);
    const idOf = distinctIds();
    const given = objectsIn(message.tool_calls).map((call) => ({ call, id: idOf(call.id) }));
    const calls = given.map(({ call, id }) => {
      const { name, arguments: json, input } = objectOf(call.function ?? call.custom);
      return { id, givenId: stringOf(call.id), name: stringOf(name), input: input ?? parseArguments(json) };
    });
    const tool_calls = given.map(({ call, id }) => {
      const called = objectOf(call.function);
      return { type: "function", ...call, id, function: { ...called, arguments: sendableArguments(called.arguments) } };
    });
    const text = textsIn(message.content).join("");
    const item = defined({ role: "assistant", ...message, tool_calls: calls.length > 0 ? tool_calls : undefined });
    const ending = message.refusal ? "refused" : (ENDINGS[stringOf(choice.finish_reason)] ?? "done");
    return {
      text: text || stringOf(message.refusal),
      calls,
      items: text.trim() || calls.length > 0 ? [item] : [],
      ending: isObject(choice.error) ? "error" : ending,
    };
  },

  assemble(events) {
    const choices = events.flatMap((event) => objectsIn(event.choices).slice(0, 1));
    const deltas = choices.map(({ delta }) => objectOf(delta));
    const calls: { id: unknown; index: unknown; function: { name: string; arguments: unknown } }[] = [];
    for (const { id, index, ...piece } of deltas.flatMap((delta) => objectsIn(delta.tool_calls))) {
      const { name, arguments: more } = objectOf(piece.function);
      // A server that sends each call whole may give them all one index.
      const begun = calls.findLast((each) => each.index === index && (!id || each.id === id));
      const call = begun ?? { id, index, function: { name: "", arguments: "" } };
      if (!begun) calls.push(call);
      call.function.name ||= stringOf(name);
      call.function.arguments = isObject(more) ? more : `${call.function.arguments}${stringOf(more)}`;
    }
    const content = deltas.flatMap((delta) => textsIn(delta.content)).join("");
    const message = { ...Object.assign({}, ...deltas), content, tool_calls: calls };
    return { choices: [{ message, finish_reason: choices.findLast((each) => each.finish_reason)?.finish_reason }] };
  },

  isLast: ({ choices }) => objectsIn(choices).some(({ finish_reason: reason }) => reason && reason !== "error"),

  resultsIn: ({ messages }) =>
    objectsIn(messages)
      .filter(({ role }) => role === "tool")
      .map((message) => resultSlot(message.tool_call_id, message, "content", "text")),

  fallbacks: [
    { refusal: /\bseed\b/, change: ({ seed: _, ...request }) => request },
    {
      refusal: /\bmax_completion_tokens\b/,
      change: ({ max_tokens, ...request }) => defined({ max_completion_tokens: max_tokens, ...request }),
    },
  ],
};

function writeMessage(message: Message): Json[] {
  if (message.role === "user") return [{ role: "user", content: message.text }];
  if (message.role === "results")
    return message.results.map(({ callId, text }) => ({ role: "tool", tool_call_id: callId, content: text }));
  return message.edited ? message.turn.items.map(withoutSignedThinking) : message.turn.items;
}

/** A router passes on a model's signed thinking in this list, beside entries that other models can't do without. */
function withoutSignedThinking(item: Json): Json {
  if (!Array.isArray(item.reasoning_details)) return item;
  return { ...item, reasoning_details: objectsIn(item.reasoning_details).filter(({ signature }) => !signature) };
}
