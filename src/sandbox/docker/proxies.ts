import { join } from "node:path";
import type { Instruction } from "../dockerfile.js";
import { dockerConfigDir, readDockerConfig } from "./endpoint.js";

const KINDS = ["http", "https", "ftp", "all", "no"] as const;

type Proxies = Partial<Record<`${(typeof KINDS)[number]}Proxy`, string>>;

/**
 * The build arguments for `proxies` in Docker's config.json. A builder gives them to each RUN, and keeps them out of
 * the image unless another instruction names one. That one is withheld, since a proxy's address may hold a password.
 */
export function proxyArguments(host: string, steps: readonly Instruction[]): Record<string, string> {
  const config = readDockerConfig<{ proxies?: Record<string, Proxies> }>(join(dockerConfigDir(), "config.json"));
  const proxies = config?.proxies?.[host] ?? config?.proxies?.default;
  const stored = steps.filter(({ keyword }) => keyword !== "RUN");
  const named = new Set(stored.flatMap(({ flags, rest, documents }) => `${flags} ${rest} ${documents}`.split(/\W+/)));
  return Object.fromEntries(
    KINDS.flatMap((kind) => {
      const value = proxies?.[`${kind}Proxy`];
      const names = [`${kind}_proxy`, `${kind.toUpperCase()}_PROXY`].filter((name) => !named.has(name));
      return value ? names.map((name) => [name, value]) : [];
    }),
  );
}
