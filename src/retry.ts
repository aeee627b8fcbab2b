import { setTimeout as sleep } from "node:timers/promises";
import { InfrastructureError } from "./errors.js";

/** Long enough in all for an engine to restart. */
const BACK_OFF_MS = [250, 1000, 2000, 4000, 8000, 16_000];

/** Tries again, with back-off, for as long as the fault is the infrastructure's. */
export async function retry<T>(attempt: () => Promise<T>, signal?: AbortSignal, waits = BACK_OFF_MS): Promise<T> {
  for (const wait of waits) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof InfrastructureError)) throw error;
    }
    await sleep(wait, undefined, { signal });
  }
  return attempt();
}

/** Stops waiting for `work` when the signal fires. The work itself is for the caller to stop. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Runs `make` once for a key however many ask. A failure of the infrastructure isn't remembered. */
export function once<K, V>(
  cache: Pick<Map<K, Promise<V>>, "get" | "delete"> & { set(key: K, value: Promise<V>): unknown },
  key: K,
  make: () => Promise<V>,
): Promise<V> {
  let value = cache.get(key);
  if (!value) {
    value = make();
    cache.set(key, value);
    value.catch((error) => error instanceof InfrastructureError && cache.delete(key));
  }
  return value;
}
