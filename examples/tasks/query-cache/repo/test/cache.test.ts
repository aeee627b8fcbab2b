import assert from "node:assert/strict";
import { test } from "node:test";
import { QueryCache } from "../src/cache.ts";

/** Each answer is the number of the call that gave it. */
function counting(): QueryCache<number> {
  let calls = 0;
  return new QueryCache(async () => ++calls);
}

test("the same query is asked once, whatever the order of its keys", async () => {
  const cache = counting();
  const answers = [cache.get("orders", { page: 1, size: 20 }), cache.get("orders", { size: 20, page: 1 })];
  assert.deepEqual(await Promise.all(answers), [1, 1]);
});

test("other values and other resources get their own answers", async () => {
  const cache = counting();
  assert.equal(await cache.get("orders", { page: 1 }), 1);
  assert.equal(await cache.get("orders", { page: 2 }), 2);
  assert.equal(await cache.get("invoices", { page: 1 }), 3);
});

test("a failure is not kept", async () => {
  let calls = 0;
  const cache = new QueryCache(async () => {
    if (++calls === 1) throw new Error("the source is down");
    return "up";
  });
  await assert.rejects(cache.get("status"), /down/);
  assert.equal(await cache.get("status"), "up");
});
