integer-arithmetic:
  instead: |
    const count = Math.floor((items.length + size - 1) / size);
early-return-for-no-items:
  instead: |
    if (items.length === 0) return [];
    if (size === 1) return items.map((item) => [item]);
    const count = Math.ceil(items.length / size);
asserts-its-own-result:
  instead: |
    const count = Math.ceil(items.length / size);
    assert.ok(count * size >= items.length, "every item has a page");
  append: import assert from "node:assert/strict";
takes-any-iterable:
  instead: |
    try {
      items = [...items];
    } catch (cause) {
      throw new TypeError("items must be iterable", { cause });
    }
    const count = Math.ceil(items.length / size);
moves-the-entry-point:
  instead: const count = Math.ceil(items.length / size);
  files:
    src/index.js: null
    package.json: { old: ./src/index.js, new: ./src/pages.js }
logs-when-asked:
  instead: |
    const count = Math.ceil(items.length / size);
    if (process.env.PAGING_DEBUG) console.error(`ok ${count} pages`);
adds-a-test:
  instead: const count = Math.ceil(items.length / size);
  files:
    test/pages.test.js:
      old: test("no room on a page", () => {
      new: |-
        test("one item", () => {
          assert.deepEqual(paginate([1], 2), [[1]]);
        });

        test("a size of zero", () => {
