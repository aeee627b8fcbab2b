# JavaScript modules, arrays and numbers, under node:test.
spec: |
  `paginate(items, size)` gives an array of pages, each an array of `size` items, in order. The last page holds what
  is left, and is never empty. A size below 1 is a RangeError.
config: { schema_version: 2, image: node }
tests: { runner: node, public: [test/pages.test.js], hidden: [test/rules.test.js] }
fault:
  file: src/pages.js
  text: const count = Math.floor(items.length / size);
  gold: const count = Math.ceil(items.length / size);
repo:
  package.json: |
    { "name": "paging", "type": "module", "exports": "./src/index.js", "scripts": { "test": "node --test" } }
  src/index.js: |
    export { paginate } from "./pages.js";
  src/pages.js: |
    export function paginate(items, size) {
      if (size < 1) throw new RangeError("a page must hold an item");
      const count = Math.floor(items.length / size);
      return Array.from({ length: count }, (_, page) => items.slice(page * size, (page + 1) * size));
    }
  test/numbers.js: |
    export const upTo = (last) => Array.from({ length: last }, (_, at) => at + 1);
  test/pages.test.js: |
    import assert from "node:assert/strict";
    import { test } from "node:test";
    import { paginate } from "paging";
    import { upTo } from "./numbers.js";

    test("full pages", () => {
      assert.deepEqual(paginate(upTo(4), 2), [[1, 2], [3, 4]]);
    });

    test("the last page holds the rest", () => {
      assert.deepEqual(paginate(["ant", "bee", "cat"], 2), [["ant", "bee"], ["cat"]]);
    });

    test("a long list", () => {
      assert.equal(paginate(upTo(103), 25).length, 5);
    });

    test("no room on a page", () => {
      assert.throws(() => paginate([1], 0), RangeError);
    });
overlay:
  test/rules.test.js: |
    import assert from "node:assert/strict";
    import { describe, it } from "node:test";
    import { paginate } from "paging";
    import { upTo } from "./numbers.js";

    describe("paginate", () => {
      it("gives one short page", () => {
        assert.deepEqual(paginate([7], 5), [[7]]);
      });

      it("keeps the order", () => {
        assert.deepEqual(paginate(upTo(7), 3), [[1, 2, 3], [4, 5, 6], [7]]);
      });

      it("gives no page for no items", () => {
        assert.deepEqual(paginate([], 3), []);
      });

      for (const [length, size, pages] of [[11, 5, 3], [10, 5, 2], [1, 9, 1]]) {
        it(`puts ${length} items on ${pages} pages`, () => {
          assert.equal(paginate(upTo(length), size).length, pages);
        });
      }

      it("refuses a negative size", () => {
        assert.throws(() => paginate([1], -2), /must hold/);
      });
    });
