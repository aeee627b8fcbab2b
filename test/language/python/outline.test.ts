import { expect, test } from "vitest";
import { languageOf } from "../../../src/language/index.js";
import { python } from "../../../src/language/python/index.js";
import { textFile } from "../../../src/tree/tree.js";
import { turnsDuring } from "../counted-tree.js";

test("a file's language goes by its name", () => {
  expect(["a/b.py", "a.py/README", "a.pyc"].map(languageOf)).toEqual([python, undefined, undefined]);
});

test("an outline has every definition, with a span for each time that it is defined", async () => {
  const source = `__all__ = ["Box"]
class Box(Base):
    @property
    def size(self) -> int:
        """In litres."""
        def inner(): ...
    @size.setter
    def size(self, value): ...
`;
  expect(Object.fromEntries((await python.outline(textFile(source)))?.definitions ?? [])).toMatchObject({
    __all__: { kind: "variable", metadata: true },
    Box: { kind: "class", signature: "class Box(Base)", local: false, metadata: false },
    "Box.size": {
      signature: "def size(self) -> int",
      docstring: "In litres.",
      spans: [
        { startLine: 3, headerLine: 4, endLine: 6 },
        { startLine: 7, headerLine: 8, endLine: 8 },
      ],
    },
    "Box.size.inner": { kind: "function", local: true },
  });
});

test("other work runs while large files are parsed, and parses that overlap don't mix", async () => {
  await python.outline(textFile("grammar = 'loaded'\n"));
  const files = ["a", "b"].map((name) => Array.from({ length: 3000 }, (_, n) => `${name}${n}`));
  const turns = await turnsDuring(async () => {
    const outlines = await Promise.all(files.map((names) => python.outline(textFile(`${names.join(" = 1\n")} = 1\n`))));
    expect(outlines.map((outline) => [...(outline?.definitions.keys() ?? [])])).toEqual(files);
  });
  expect(turns).toBeGreaterThan(10);
});
