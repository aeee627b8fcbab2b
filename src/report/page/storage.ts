// A browser may refuse storage to a page that is opened from disk or framed. The page then only forgets more.
type Store = "localStorage" | "sessionStorage";

export function remember(store: Store, key: string, value: unknown): void {
  try {
    window[store].setItem(`trap-orchestrate:${key}`, JSON.stringify(value));
  } catch {}
}

export function recall<T>(store: Store, key: string): T | undefined {
  try {
    return JSON.parse(window[store].getItem(`trap-orchestrate:${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}
