import { type Agent, AgentStop, type Episode } from "../episode/agent.js";
import { addUsage, NO_USAGE, type Usage } from "../episode/usage.js";
import { InputError } from "../errors.js";
import { resolveEndpoint } from "../model/endpoint.js";
import { defined } from "../model/formats/parts.js";
import { type Price, priceOf } from "../model/price.js";
import { ModelService } from "../model/service.js";
import type { ModelSettings } from "../model/settings.js";
import type { AgentOptions } from "./options.js";

/** An agent's model, and what each episode may spend on it. Its episodes share the service. */
export interface Allowance {
  service: ModelService;
  price: Price | undefined;
  maxTokens: number | undefined;
  maxCost: number | undefined;
}

export function allowanceFor(spec: string, options: AgentOptions, settings: ModelSettings = {}): Allowance {
  const { prices, maxTokens, maxCost } = options;
  const endpoint = resolveEndpoint(spec, settings);
  const price = priceOf(spec, prices);
  if (maxCost !== undefined && !price) {
    throw new InputError(`--max-cost needs the price of ${spec}: give --price ${endpoint.model}=IN,OUT`);
  }
  return { service: new ModelService(endpoint), price, maxTokens, maxCost };
}

/** A setting that wasn't given is left out, so that a run from before there was one can be resumed. */
export function allowanceSettings({ service: { endpoint }, price, maxTokens, maxCost }: Allowance): Agent["settings"] {
  const { input, output, cacheRead = input, cacheWrite = input } = price ?? {};
  const { temperature, reasoningEffort, maxOutputTokens, extraBody } = endpoint.settings;
  return {
    model: endpoint.model,
    provider: endpoint.provider,
    base_url: endpoint.baseUrl,
    price: price ? [input, output, cacheRead, cacheWrite].join(",") : null,
    max_tokens: maxTokens ?? null,
    max_cost: maxCost ?? null,
    ...(defined({
      temperature,
      reasoning_effort: reasoningEffort,
      max_output_tokens: maxOutputTokens,
      extra_body: extraBody && JSON.stringify(extraBody),
    }) as Agent["settings"]),
  };
}

/** What one episode has spent. */
export class Budget {
  #spent = NO_USAGE;

  constructor(
    private readonly allowance: Allowance,
    private readonly episode: Episode,
  ) {}

  charge(usage: Usage): void {
    this.#spent = addUsage(this.#spent, usage);
    this.episode.record({ usage });
  }

  /** Called before each request, so the reply that crosses a limit is still acted on. */
  check(): void {
    const { maxTokens = Infinity, maxCost = Infinity } = this.allowance;
    const tokens = this.#spent.input_tokens + this.#spent.output_tokens;
    const cost = +(this.#spent.cost_usd ?? 0).toFixed(9);
    if (tokens >= maxTokens) throw new AgentStop("token_budget", `${tokens} tokens are spent, of ${maxTokens}`);
    if (cost >= maxCost) throw new AgentStop("cost_budget", `$${cost} is spent, of $${maxCost}`);
  }
}
