import { keyOf, type Query } from "./key.ts";
import { Store } from "./store.ts";

export type Source<T> = (resource: string, query: Query) => Promise<T>;

export interface Options {
  capacity?: number;
  ttlMs?: number;
  now?: () => number;
}

export class QueryCache<T> {
  readonly #answers: Store<Promise<T>>;

  constructor(
    private readonly source: Source<T>,
    { capacity = 100, ttlMs = 60_000, now = Date.now }: Options = {},
  ) {
    this.#answers = new Store(capacity, ttlMs, now);
  }

  get(resource: string, query: Query = {}): Promise<T> {
    const key = keyOf(resource, query);
    const kept = this.#answers.get(key);
    if (kept) return kept;
    const answer = this.source(resource, query);
    this.#answers.set(key, answer);
    answer.catch(() => this.#answers.discard(key, answer));
    return answer;
  }
}
