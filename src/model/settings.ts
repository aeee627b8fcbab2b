/** How one agent reaches its model, and what it asks of it. What is left out is the provider's default. */
export interface ModelSettings {
  temperature?: number | undefined;
  /** In the provider's own words, such as `low`. */
  reasoningEffort?: string | undefined;
  /** For one reply. */
  maxOutputTokens?: number | undefined;
  /** In place of the provider's variable. */
  baseUrl?: string | undefined;
  /** The name of the variable that holds the key. */
  apiKeyEnv?: string | undefined;
  /** Added to every request, over the fields of the same names. */
  extraBody?: Readonly<Record<string, unknown>> | undefined;
}
