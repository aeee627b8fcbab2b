import type { Usage } from "../episode/usage.js";
import { resolveEndpoint } from "./endpoint.js";
import { Model } from "./model.js";
import type { Price } from "./price.js";
import { ModelService } from "./service.js";

export { RequestRejected } from "./failure.js";

/** Throws an `InputError` unless `spec` is PROVIDER:MODEL, with its key set. Sends nothing. */
export function checkModel(spec: string): void {
  resolveEndpoint(spec);
}

export interface Completion {
  system: string;
  prompt: string;
  seed?: number;
  signal?: AbortSignal | undefined;
  price?: Price | undefined;
}

/**
 * One prompt and its reply. Throws an `InfrastructureError` if the service fails after retries, an `InputError` if it
 * refuses the key or the model, and `RequestRejected` if it works but not for this request.
 */
export async function complete(
  spec: string,
  { system, prompt, seed, signal, price }: Completion,
): Promise<{ text: string; usage: Usage }> {
  const model = new Model(new ModelService(resolveEndpoint(spec)), price);
  const messages = [{ role: "user" as const, text: prompt.toWellFormed() }];
  const { text, usage } = await model.generate({ system, messages, seed }, { signal });
  return { text, usage };
}
