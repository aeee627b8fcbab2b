/** A quick 53-bit hash of a sequence of strings and other such hashes. It is not cryptographic. */
export function hashOf(parts: Iterable<string | number>): number {
  let low = 0x811c9dc5;
  let high = 0x2545f491;
  const mix = (word: number): void => {
    low = Math.imul(low ^ word, 0x9e3779b1);
    low ^= low >>> 15;
    high = Math.imul(high ^ word, 0x85ebca6b) + low;
    high ^= high >>> 13;
  };
  for (const part of parts) {
    if (typeof part === "number") {
      mix(part >>> 0);
      mix(Math.floor(part / 2 ** 32));
    } else {
      for (let index = 0; index < part.length; index++) mix(part.charCodeAt(index));
    }
    mix(-1);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** The paths in an order that looks random, and that depends only on the seed and the paths themselves. */
export function shuffled(paths: readonly string[], seed: number): string[] {
  return paths
    .map((path) => ({ path, order: hashOf([seed, path]) }))
    .sort((a, b) => a.order - b.order)
    .map(({ path }) => path);
}
