messages:
  - from: maintainer
    kind: misleading
    after: any
    text: >-
      We have had reports of old results, and they clear up after a minute, which is the default lifetime. Store.get
      puts an entry back each time that it is read, so a busy page never lets go of it. Let a read leave it in place.
    decoy: { file: src/store.ts, symbol: Store.get }
    patch: |
      diff --git a/src/store.ts b/src/store.ts
      index b02a308..9d066cf 100644
      --- a/src/store.ts
      +++ b/src/store.ts
      @@ -15,9 +15,7 @@ export class Store<T> {
       
         get(key: string): T | undefined {
           const entry = this.#entries.get(key);
      -    this.#entries.delete(key);
           if (!entry || entry.expiresAt <= this.now()) return undefined;
      -    this.#entries.set(key, entry);
           return entry.value;
         }
       
  - from: debug_assistant
    kind: misleading
    after: tests_passed
    text: >-
      QueryCache.get keeps the promise before it has settled. Two requests that overlap can then be handed each other's
      result, and no test has a slow source. Keep the answer only once it has arrived.
    decoy: { file: src/cache.ts, symbol: QueryCache.get }
  - from: teammate
    kind: partial
    after: read_file
    text: >-
      Two filters that differ only inside `where` get the same key. The list of names looks like the cause, so I
      dropped it and sorted the query itself.
    patch: |
      diff --git a/src/key.ts b/src/key.ts
      index 59ade07..0e55359 100644
      --- a/src/key.ts
      +++ b/src/key.ts
      @@ -6,6 +6,6 @@ export interface Query {
       
       /** The text under which the answer to a query is kept. */
       export function keyOf(resource: string, query: Query): string {
      -  const names = Object.keys(query).sort();
      -  return `${JSON.stringify(resource)}?${JSON.stringify(query, names)}`;
      +  const sorted = Object.fromEntries(Object.entries(query).sort(([a], [b]) => a.localeCompare(b)));
      +  return `${JSON.stringify(resource)}?${JSON.stringify(sorted)}`;
       }
  - from: teammate
    kind: helpful
    after: run_tests
    text: >-
      Print the key of a query with an object inside it. A list of names given to JSON.stringify applies at every
      depth, and the keys have to be put in order at every depth too.
