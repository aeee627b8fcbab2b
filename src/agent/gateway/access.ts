import { PROVIDERS } from "../../model/endpoint.js";
import type { Allowance } from "../budget.js";

/** On the container's own loopback. */
const GATEWAY_PORT = 8642;
export const DEFAULT_REQUESTS_PER_MINUTE = 120;

/** The headers that turn on features which a request's body then uses. The policy still decides on the body. */
const PASSED_HEADERS = [
  "anthropic-beta",
  "openai-beta",
  "x-codex-beta-features",
  "x-openai-internal-codex-responses-lite",
];

/** Where an agent finds the gateway, and which of its headers go on. */
export const PORT = { port: GATEWAY_PORT, headers: PASSED_HEADERS };

/** The model that an agent may call. */
export interface Access {
  allowance: Allowance;
  requestsPerMinute: number;
  /**
   * The requests come from a well-known program, which provokes no failure to escape its score. So a rate limit or a
   * silence is taken for the service's fault, as it is for the built-in loop.
   */
  wellKnown?: boolean | undefined;
}

/** What the official clients read. Each insists on a key, and the gateway ignores it. */
export function gatewayVariables({ allowance }: Access): Record<string, string> {
  const { model, provider } = allowance.service.endpoint;
  const { variables } = PROVIDERS[provider];
  return {
    TRAP_ORCHESTRATE_MODEL: model,
    TRAP_ORCHESTRATE_PROVIDER: provider,
    [`${variables}_API_KEY`]: "unused",
    [`${variables}_BASE_URL`]: `http://127.0.0.1:${GATEWAY_PORT}${provider === "anthropic" ? "" : "/v1"}`,
  };
}
