import { z } from "zod";
import type { Usage } from "../episode/usage.js";
import type { Price } from "./price.js";

/** Where a service reports no count, this many characters stand for a token. */
const CHARACTERS_A_TOKEN = 4;

const count = z.number().nonnegative().optional().catch(undefined);
const details = z.object({ cached_tokens: count, cache_write_tokens: count }).optional().catch(undefined);
const reportSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: details,
  input_tokens: count,
  output_tokens: count,
  input_tokens_details: details,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  total_tokens: count,
});

/** Counts the tokens of one request, from the `usage` objects of its reply, in any format. */
export class TokenCount {
  #fresh = 0;
  #read = 0;
  #written = 0;
  #output = 0;

  /** A stream reports running totals, and need not repeat each of them. */
  add(usage: unknown): this {
    const report = reportSchema.safeParse(usage).data ?? {};
    const cache = report.prompt_tokens_details ?? report.input_tokens_details;
    const read = cache?.cached_tokens ?? report.cache_read_input_tokens ?? 0;
    const written = cache?.cache_write_tokens ?? report.cache_creation_input_tokens ?? 0;
    // Only Anthropic's count of the input leaves out the cache, and only it has neither of these fields.
    const cacheIsCounted = report.prompt_tokens !== undefined || cache !== undefined;
    const input = (report.prompt_tokens ?? report.input_tokens ?? 0) + (cacheIsCounted ? 0 : read + written);
    // Some servers count reasoning in the total alone.
    const output = Math.max(report.completion_tokens ?? report.output_tokens ?? 0, (report.total_tokens ?? 0) - input);
    this.#fresh = Math.max(this.#fresh, input - read - written);
    this.#read = Math.max(this.#read, read);
    this.#written = Math.max(this.#written, written);
    this.#output = Math.max(this.#output, output);
    return this;
  }

  /** Estimates, from lengths in characters, what wasn't reported. A reply that was `cut` may have reported too little. */
  estimate(request: number, reply: number, cut = false): this {
    if (this.#fresh + this.#read + this.#written === 0) this.#fresh = Math.ceil(request / CHARACTERS_A_TOKEN);
    if (cut || this.#output === 0) this.#output = Math.max(this.#output, Math.ceil(reply / CHARACTERS_A_TOKEN));
    return this;
  }

  toUsage(price: Price | undefined): Usage {
    const tokens = { input_tokens: this.#fresh + this.#read + this.#written, output_tokens: this.#output };
    if (!price) return { ...tokens, cost_usd: null };
    const { input, output, cacheRead = input, cacheWrite = input } = price;
    const cost = this.#fresh * input + this.#read * cacheRead + this.#written * cacheWrite + this.#output * output;
    return { ...tokens, cost_usd: cost / 1e6 };
  }
}
