/** US dollars for a million tokens. Tokens read from or written to a cache cost as other input, unless given. */
export interface Price {
  input: number;
  output: number;
  cacheRead?: number | undefined;
  cacheWrite?: number | undefined;
}

/** MODEL=IN,OUT or MODEL=IN,OUT,CACHE_READ,CACHE_WRITE. */
export const PRICE_FORM = /^(.+)=((?:\d+\.?\d*|\.\d+)(?:, ?(?:\d+\.?\d*|\.\d+)){1,3})$/;

/** Each text must have `PRICE_FORM`. Of two for one model, the later holds. */
export function parsePrices(texts: readonly string[]): Record<string, Price> {
  return Object.fromEntries(
    texts.map((text) => {
      const [, model = "", list = ""] = PRICE_FORM.exec(text) ?? [];
      const [input = 0, output = 0, cacheRead, cacheWrite] = list.split(",").map(Number);
      return [model, { input, output, cacheRead, cacheWrite }];
    }),
  );
}

/** `prices` are by the model's name, with or without its provider. */
export function priceOf(spec: string, prices: Readonly<Record<string, Price>> = {}): Price | undefined {
  const known = new Map(Object.entries(prices));
  return known.get(spec) ?? known.get(spec.slice(spec.indexOf(":") + 1));
}
