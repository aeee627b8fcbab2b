import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { QueryCache } from "../src/cache.ts";
import type { Query } from "../src/key.ts";

async function timesAsked(...queries: Query[]): Promise<number> {
  let asked = 0;
  const cache = new QueryCache(async () => ++asked);
  for (const query of queries) await cache.get("parcels", query);
  return asked;
}

const DIFFERENT: Record<string, [Query, Query]> = {
  "a nested value": [{ where: { depot: "north" } }, { where: { depot: "south" } }],
  "a nested key": [{ where: { weight: { above: 5 } } }, { where: { weight: { below: 5 } } }],
  "an object in an array": [{ any: [{ zone: 3 }] }, { any: [{ zone: 4 }] }],
  "the order of an array": [{ sort: ["due", "zone"] }, { sort: ["zone", "due"] }],
  "the type of a value": [{ where: { zone: 1 } }, { where: { zone: "1" } }],
  "null against absent": [{ where: { courier: null } }, { where: {} }],
  "an array against an object": [{ zones: [7] }, { zones: { 0: 7 } }],
  "text that looks like more keys": [{ where: { a: 'x","b":"y' } }, { where: { a: "x", b: "y" } }],
};

const SAME: Record<string, [Query, Query]> = {
  "the order of nested keys": [{ where: { zone: 2, late: true } }, { where: { late: true, zone: 2 } }],
  "the order of keys in an array": [{ any: [{ from: 1, to: 9 }] }, { any: [{ to: 9, from: 1 }] }],
  "an undefined value": [{ where: { zone: 2, courier: undefined } }, { where: { zone: 2 } }],
};

describe("queries differ by", () => {
  for (const [name, pair] of Object.entries(DIFFERENT)) {
    it(name, async () => assert.equal(await timesAsked(...pair, ...pair), 2));
  }
});

describe("queries don't differ by", () => {
  for (const [name, pair] of Object.entries(SAME)) {
    it(name, async () => assert.equal(await timesAsked(...pair), 1));
  }
});

it("leaves the caller's query as it was", async () => {
  const query = { sort: ["zone", "due"], where: { zone: 2, late: true } };
  const before = JSON.stringify(query);
  await timesAsked(query);
  assert.equal(JSON.stringify(query), before);
});
