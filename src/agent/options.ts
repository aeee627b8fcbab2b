import { z } from "zod";
import type { Price } from "../model/price.js";
import type { ModelSettings } from "../model/settings.js";

/** Settings that all the built-in agents of a run share. */
export interface AgentOptions {
  /** How long a program may go without an action or a request to its model. Default: 600. */
  stallSeconds?: number | undefined;
  /** The model that `image:` and `inside:` agents may call, as PROVIDER:MODEL. Default: none. */
  agentModel?: string | undefined;
  /** How often a program may call its model, in each episode. Default: 120. */
  requestsPerMinute?: number | undefined;
  /** Input and output tokens for each episode of an agent that has a model. */
  maxTokens?: number | undefined;
  /** The same in US dollars. It needs the model's price. */
  maxCost?: number | undefined;
  /** By the model's name, with or without its provider. */
  prices?: Readonly<Record<string, Price>> | undefined;
}

/** A built-in agent with settings of its own. */
export interface AgentConfig extends ModelSettings {
  /** A value of `--agent`. */
  agent: string;
  /** Its name in every result. Default: `agent`. */
  label?: string | undefined;
  /** For an `image:` or `inside:` agent, in place of `agentModel`. */
  model?: string | undefined;
  /** The version to install of a shipped or `inside:` agent. */
  version?: string | undefined;
}

const dollars = z.number().nonnegative();

export const agentOptionsSchema = z.looseObject({
  stallSeconds: z.number().positive().max(86_400).optional(),
  agentModel: z.string().optional(),
  requestsPerMinute: z.int().min(1).optional(),
  maxTokens: z.int().min(1).optional(),
  maxCost: z.number().positive().optional(),
  prices: z
    .record(
      z.string(),
      z.strictObject({
        input: dollars,
        output: dollars,
        cacheRead: dollars.optional(),
        cacheWrite: dollars.optional(),
      }),
    )
    .optional(),
});

/** The conversation and its model are the agent's. */
const OWN_FIELDS = ["model", "messages", "input", "stream"];

export const versionSchema = z.string().regex(/^\w[\w.+-]*$/, "must be a version, such as 1.2.3");

export const agentConfigSchema = z.strictObject({
  agent: z.string().min(1).describe("A value of --agent."),
  label: z.string().trim().min(1).max(200).optional().describe("The agent's name in every result."),
  model: z.string().optional().describe("PROVIDER:MODEL, for an image: or inside: agent."),
  version: versionSchema.optional().describe("The version to install of a shipped or inside: agent."),
  temperature: z.number().nonnegative().optional(),
  reasoningEffort: z.string().min(1).optional().describe("In the provider's own words, such as low."),
  maxOutputTokens: z.int().min(1).optional().describe("For one reply."),
  baseUrl: z.string().min(1).optional().describe("The address of the model's API."),
  apiKeyEnv: z
    .string()
    // Keys of most providers fail this, so one that is pasted here is not repeated in a later error.
    .regex(/^[A-Z_][A-Z0-9_]*$|^[a-z_]+$/, "must be the name of a variable, such as LOCAL_KEY, and not the key itself")
    .optional()
    .describe("The name of the environment variable that holds the key."),
  extraBody: z
    .record(z.string(), z.unknown())
    .refine((body) => !OWN_FIELDS.some((field) => field in body), `may not set ${OWN_FIELDS.join(", ")}`)
    .optional()
    .describe("More fields for every request to the model."),
});

/** The name of a setting in a file. */
export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}
