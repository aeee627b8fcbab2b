export type Value = string | number | boolean | null | undefined | readonly Value[] | Query;

export interface Query {
  readonly [name: string]: Value;
}

/** The text under which the answer to a query is kept. */
export function keyOf(resource: string, query: Query): string {
  const names = Object.keys(query).sort();
  return `${JSON.stringify(resource)}?${JSON.stringify(query, names)}`;
}
