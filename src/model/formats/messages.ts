import type { Format, Json, Message, ToolCall, Turn } from "./format.js";
import {
  defined,
  distinctIds,
  isObject,
  objectOf,
  objectsIn,
  parseArguments,
  resultSlot,
  stringOf,
  withoutFinal,
} from "./parts.js";

/** The API needs a limit on the reply. */
const REPLY_TOKENS = 16_384;

const ENDINGS: Record<string, Turn["ending"]> = {
  max_tokens: "cut",
  model_context_window_exceeded: "full",
  refusal: "refused",
  server_timeout: "error",
  error: "error",
};

const isThinking = ({ type }: Json) => type === "thinking" || type === "redacted_thinking";

/** Anthropic's Messages. */
export const messages: Format = {
  path: "/messages",

  write: ({ system, messages, tools }) =>
    defined({
      max_tokens: REPLY_TOKENS,
      system,
      messages: writeMessages(messages, tools !== undefined),
      tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
    }),

  withSettings(request, { temperature, reasoningEffort: effort, maxOutputTokens }) {
    const output_config = effort && { ...objectOf(request.output_config), effort };
    return { ...request, ...defined({ temperature, output_config, max_tokens: maxOutputTokens }) };
  },

  read(reply) {
    const { content, stop_reason } = objectOf(reply);
    if (!Array.isArray(content)) return undefined;
    const idOf = distinctIds();
    const blocks = objectsIn(content).filter(({ type, text }) => type !== "text" || stringOf(text).trim());
    const calls: ToolCall[] = [];
    const items = withoutFinal(blocks, isThinking).map((block) => {
      if (block.type !== "tool_use") return block;
      const [id, input] = [idOf(block.id), parseArguments(block.input)];
      calls.push({ id, givenId: stringOf(block.id), name: stringOf(block.name), input });
      return { ...block, id, input: objectOf(input) };
    });
    return {
      text: blocks.map(({ type, text }) => (type === "text" ? text : "")).join(""),
      calls,
      items,
      ending: ENDINGS[stringOf(stop_reason)] ?? "done",
    };
  },

  assemble(events) {
    const blocks = new Map<unknown, Json>();
    let stop_reason: unknown;
    for (const { index, content_block, delta } of events) {
      if (isObject(content_block)) blocks.set(index, { ...content_block });
      const [block, { text, partial_json, stop_reason: reason }] = [blocks.get(index), objectOf(delta)];
      if (block && text) block.text = stringOf(block.text) + text;
      if (block && partial_json) block.input = stringOf(block.input) + partial_json;
      stop_reason = reason ?? stop_reason;
    }
    return { content: [...blocks.values()], stop_reason };
  },

  isLast: ({ type }) => type === "message_stop",

  resultsIn: ({ messages }) =>
    objectsIn(messages)
      .flatMap(({ content }) => objectsIn(content))
      .filter(({ type }) => type === "tool_result")
      .map((block) => resultSlot(block.tool_use_id, block, "content", "text")),

  fallbacks: [],
};

/** With `cached`, the service is asked to cache the opening, which attempts share, and all up to the newest message. */
function writeMessages(given: readonly Message[], cached: boolean): Json[] {
  return given.flatMap((message, at) => {
    const content = blocksOf(message);
    const isCachePoint = cached && (at === 0 || at === given.length - 1);
    if (isCachePoint) content.push({ ...content.pop(), cache_control: { type: "ephemeral" } });
    return content.length > 0 ? [{ role: message.role === "model" ? "assistant" : "user", content }] : [];
  });
}

function blocksOf(message: Message): Json[] {
  if (message.role === "user") return [{ type: "text", text: message.text }];
  if (message.role === "results")
    return message.results.map(({ callId, text }) => ({ type: "tool_result", tool_use_id: callId, content: text }));
  return message.turn.items.filter((block) => !(message.edited && isThinking(block)));
}
