import { z } from "zod";
import { PROVIDER_TOOL, plain, textOr, textPart } from "./shared.js";

const source = z.object({ type: z.enum(["base64", "text"]), media_type: z.string(), data: z.string() });
const media = z.object({ type: z.enum(["image", "document"]), source, ...plain("cache_control") });
const toolReference = z.object({ type: z.literal("tool_reference"), ...plain("name", "tool_name", "cache_control") });

const block = z.discriminatedUnion("type", [
  textPart,
  media,
  // The model's own blocks go back as they came.
  z.looseObject({ type: z.enum(["tool_use", "thinking", "redacted_thinking", "compaction"]) }),
  z.object({
    type: z.literal("tool_result"),
    content: textOr(z.union([textPart, media, toolReference])).optional(),
    ...plain("tool_use_id", "is_error", "cache_control"),
  }),
  z.object({ type: z.enum(["tool_addition", "tool_removal"]), tool: toolReference, ...plain("cache_control") }),
]);

/** The shell and the editor are defined by Anthropic, and run by the client. */
const clientTool = z.string().regex(/^(custom|(bash|text_editor)_\d+)$/, PROVIDER_TOOL);

export const messagesRequest = z.strictObject({
  messages: z.array(z.object({ role: z.string(), content: textOr(block), ...plain("output_config", "clear_at") })),
  system: textOr(textPart).nullish(),
  tools: z
    .array(
      z.object({
        type: clientTool.nullish(),
        ...plain("name", "description", "input_schema", "input_examples", "strict", "cache_control"),
        ...plain("defer_loading", "eager_input_streaming"),
      }),
    )
    .nullish(),
  stream: z.boolean().nullish(),
  ...plain("model", "max_tokens", "tool_choice", "temperature", "top_p", "top_k", "stop_sequences", "thinking"),
  ...plain("output_config", "output_format", "context_management", "cache_control", "metadata", "service_tier"),
});
