import { z } from "zod";
import { inlineUrl, PROVIDER_TOOL, plain, textOr, textPart } from "./shared.js";

const part = z.discriminatedUnion("type", [
  textPart,
  z.object({ type: z.literal("refusal"), refusal: z.string() }),
  z.object({ type: z.literal("image_url"), image_url: z.object({ url: inlineUrl, ...plain("detail") }) }),
]);

/** `echoed` are the fields that the server has itself put in a message, and may want back. */
export const chatRequest = (echoed: Iterable<string>) =>
  z.strictObject({
    messages: z.array(
      z.object({
        ...plain(...echoed, "name", "tool_calls", "tool_call_id", "refusal", "reasoning_content", "cache_control"),
        role: z.string(),
        content: textOr(part).nullish(),
      }),
    ),
    tools: z
      .array(z.object({ type: z.enum(["function", "custom"], PROVIDER_TOOL), ...plain("function", "custom") }))
      .nullish(),
    n: z.literal(1).nullish(),
    store: z.literal(false).nullish(),
    stream: z.boolean().nullish(),
    stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
    ...plain("model", "tool_choice", "parallel_tool_calls", "response_format", "max_tokens", "max_completion_tokens"),
    ...plain("temperature", "top_p", "top_k", "min_p", "stop", "seed", "logit_bias", "logprobs", "top_logprobs"),
    ...plain("frequency_penalty", "presence_penalty", "repetition_penalty", "verbosity", "service_tier"),
    ...plain("reasoning_effort", "reasoning", "thinking", "chat_template_kwargs", "user", "metadata"),
    ...plain("prompt_cache_key", "prompt_cache_retention", "prompt_cache_options", "safety_identifier"),
  });
