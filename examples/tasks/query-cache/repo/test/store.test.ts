import assert from "node:assert/strict";
import { test } from "node:test";
import { Store } from "../src/store.ts";

test("the entry that was used least recently goes first", () => {
  const store = new Store<number>(2, 1000, () => 0);
  store.set("a", 1);
  store.set("b", 2);
  store.get("a");
  store.set("c", 3);
  assert.deepEqual([store.get("a"), store.get("b"), store.get("c")], [1, undefined, 3]);
});

test("reading an entry doesn't make it last longer", () => {
  let time = 0;
  const store = new Store<string>(2, 1000, () => time);
  store.set("a", "kept");
  time = 999;
  assert.equal(store.get("a"), "kept");
  time = 1000;
  assert.equal(store.get("a"), undefined);
});
