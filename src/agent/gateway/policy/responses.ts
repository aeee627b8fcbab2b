import { z } from "zod";
import { inlineUrl, PROVIDER_TOOL, plain, textOr } from "./shared.js";

const part = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["input_text", "output_text"]), text: z.string(), ...plain("annotations") }),
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("encrypted_content"), encrypted_content: z.string() }),
  z.object({ type: z.literal("input_image"), image_url: inlineUrl, ...plain("detail") }),
]);

const described = plain("name", "description", "parameters", "format", "strict", "defer_loading", "output_schema");
const clientTool = z.object({ type: z.enum(["function", "custom", "local_shell", "apply_patch"]), ...described });
const onTheClient = z.literal("client", PROVIDER_TOOL);

/** Tools can be named in the request, in a namespace, in an item that adds them, and in the result of a search. */
const tools = z.array(
  z.discriminatedUnion(
    "type",
    [
      clientTool,
      z.object({ type: z.literal("namespace"), tools: z.array(clientTool), ...described }),
      z.object({ type: z.literal("tool_search"), execution: onTheClient, ...described }),
    ],
    PROVIDER_TOOL,
  ),
);

const item = z.discriminatedUnion(
  "type",
  [
    z.object({
      type: z.literal("message").optional(),
      role: z.string(),
      content: textOr(part),
      ...plain("id", "status", "phase"),
    }),
    z.object({ type: z.literal("agent_message"), content: z.array(part), ...plain("id", "author", "recipient") }),
    // The model's own items go back as they came.
    z.looseObject({ type: z.enum(["function_call", "custom_tool_call", "local_shell_call", "apply_patch_call"]) }),
    z.looseObject({ type: z.enum(["reasoning", "compaction"]) }),
    z.looseObject({ type: z.literal("tool_search_call"), execution: onTheClient }),
    z.object({
      type: z.enum([
        "function_call_output",
        "custom_tool_call_output",
        "local_shell_call_output",
        "apply_patch_call_output",
      ]),
      output: textOr(part).nullish(),
      ...plain("id", "call_id", "name", "namespace", "status"),
    }),
    z.object({
      type: z.enum(["additional_tools", "tool_search_output"]),
      tools,
      execution: onTheClient.optional(),
      ...plain("id", "role", "call_id", "status"),
    }),
    z.strictObject({ type: z.literal("configuration_update"), ...plain("id", "reasoning", "text") }),
    z.object({ type: z.literal("compaction_trigger") }),
  ],
  "is a kind of item that is not allowed",
);

/** It has no field that refers to what the provider has stored, which the gateway could neither check nor add to. */
export const responsesRequest = z.strictObject({
  input: z.preprocess(
    (input) => (typeof input === "string" ? [{ role: "user", content: input }] : input),
    z.array(item),
  ),
  instructions: z.string().nullish(),
  tools: tools.nullish(),
  tool_choice: z
    .union([z.enum(["none", "auto", "required"]), z.object({ type: z.enum(["function", "custom"]), name: z.string() })])
    .nullish(),
  store: z.literal(false).nullish(),
  stream: z.boolean().nullish(),
  ...plain("model", "parallel_tool_calls", "max_output_tokens", "temperature", "top_p", "top_logprobs", "truncation"),
  ...plain("reasoning", "text", "include", "context_management", "stream_options", "service_tier", "user", "metadata"),
  ...plain(
    "prompt_cache_key",
    "prompt_cache_retention",
    "prompt_cache_options",
    "safety_identifier",
    "client_metadata",
  ),
});
