import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { mutations } from "../../../src/language/python/mutations/index.js";
import { nodesOfType } from "../../../src/language/python/syntax/node.js";
import { pythonParser } from "../../../src/language/python/syntax/parse.js";
import { packagePath } from "../../../src/package.js";
import { type TreeFile, textFile } from "../../../src/tree/tree.js";

const HEADER = "def f(self, a, b=None):\n";
/** It reads the parameters, so that no mutation is refused for leaving one unused. */
const FOOTER = "    return a, b\n";
const wrap = (body: string) => `${HEADER}${body.replace(/^(?=.)/gm, "    ")}\n${FOOTER}`;

async function resultsOf(source: string, kind?: string): Promise<string[]> {
  const found = await mutations(textFile(source));
  return found.filter((each) => !kind || each.kind === kind).map((each) => each.apply().content.toString());
}

test.each([
  ["boundary", "g(0 <= (a) < b)", "g(0 <= (a) <= b)"],
  ["narrowed comparison", "g(a != 0)", "g(a > 0)"],
  ["truth for None", "if b is None:\n    g()", "if not b:\n    g()"],
  ["None for truth", "if not b:\n    g()", "if b is None:\n    g()"],
  ["false for missing", "g(a.get('k', 5))", "g(a.get('k') or 5)"],
  ["false for missing", "g(b if b is not None else 5)", "g(b or 5)"],
  ["dropped condition", "g(a.x and (b or a.y))", "g(b or a.y)"],
  ["dropped condition", "g(not (a and b))", "g(not a)"],
  ["dropped condition", "if (\n    a.x\n    and a.y\n    and b\n):\n    g()", "if (\n    a.x\n    and b\n):\n    g()"],
  ["dropped filter", "g([h(x) for x in a if x])", "g([h(x) for x in a])"],
  ["dropped alternative", "g(a not in ('x', 'y'))", "g(a != 'x')"],
  ["dropped alternative", "g(isinstance(a, (list, tuple)))", "g(isinstance(a, list))"],
  ["dropped alternative", "g(a.strip(' \\t_'))", "g(a.strip(' _'))"],
  ["narrowed except", "try:\n    g()\nexcept (A, B):\n    h()", "try:\n    g()\nexcept B:\n    h()"],
  ["off by one", "g(a[: b + 1])", "g(a[: b])"],
  ["off by one", "g(range(len(a)))", "g(range(len(a) - 1))"],
  ["wrong end", "g(a[-1])", "g(a[0])"],
  ["dropped call", "g(2 * abs(a - b))", "g(2 * (a - b))"],
  ["dropped call", "g(a.strip().lower())", "g(a.lower())"],
  ["dropped limit", "g(max(0, a - b))", "g(a - b)"],
  ["look-alike call", "g(a.split('=', 1))", "g(a.rsplit('=', 1))"],
  ["dropped argument", "g(\n    a,\n    key=b,\n)", "g(\n    a,\n)"],
  ["changed pattern", "g(re.sub(r'\\s+', '', a))", "g(re.sub(r'\\s', '', a))"],
  ["incomplete key", "key = (a, b)\ng(key)", "key = a\ng(key)"],
  ["wrong priority", "a.setdefault('k', b)", "a['k'] = b"],
  ["swapped arguments", "g(a.start, a.end)", "g(a.end, a.start)"],
  ["sibling attribute", "g(a.min_x)\nh(a.max_x, a.max_x)", "g(a.max_x)\nh(a.max_x, a.max_x)"],
  ["unprocessed value", "c = a.strip()\ng(c)\nh(c)", "c = a.strip()\ng(c)\nh(a)"],
  ["dropped step", "g()\n\n# Forget it.\nself.cache.clear()\n\nh()", "g()\n\nh()"],
  ["dropped guard", "if a < 0:\n    raise ValueError('no')\n\ng()", "g()"],
  ["dropped special case", "if a:\n    g()\nelif b:\n    h()", "if b:\n    h()"],
  ["dropped special case", "if a:\n    g()\nelse:\n    h()\n    i()", "h()\ni()"],
  ["dropped finally", "try:\n    g()\nfinally:\n    h()", "g()\nh()"],
  ["elif for if", "if a:\n    g()\n\nif b:\n    h()", "if a:\n    g()\nelif b:\n    h()"],
  [
    "break for continue",
    "for x in a:\n    if x:\n        continue\n    g()",
    "for x in a:\n    if x:\n        break\n    g()",
  ],
  ["swapped statements", "a += 1\ng(a)", "g(a)\na += 1"],
  ["moved into block", "if a:\n    g()\n\nh()", "if a:\n    g()\n    h()"],
  ["moved out of block", "if a:\n    g()\n    h()", "if a:\n    g()\nh()"],
  ["moved out of block", "for x in a:\n    n = 0\n    n += x\n    g(n)", "n = 0\nfor x in a:\n    n += x\n    g(n)"],
])("%s: %j becomes %j", async (kind, before, after) => {
  expect(await resultsOf(wrap(before), kind)).toContain(wrap(after));
});

test.each([
  ["an assertion", "assert a < b and len(a) > 1"],
  ["an error's message", "raise ValueError(f'{abs(a) + 1}'.strip())"],
  ["a message built ahead", "text = 'got ' + a.strip()\nraise ValueError(text)"],
  ["a warning and its condition", "if a < b:\n    warnings.warn(a.strip(), stacklevel=2)"],
  ["a log line", "self.logger.info('%s', a[1:])"],
  ["an annotation", "c: Annotated[int, Max(max(1, 2), strict=True)]"],
  ["a version check", "if sys.version_info >= (3, 9) and a:\n    g()"],
])("%s is left alone", async (_, body) => {
  const source = `def f(self, a):\n${body.replace(/^/gm, "    ")}\n`.replace(
    ":\n",
    ":\n    '''a < b'''\n    g(); yield a\n",
  );
  expect(await resultsOf(source)).toEqual([]);
});

test("`__repr__` and code outside functions are left alone", async () => {
  const source = "X = max(A, 1) + 1\nclass C:\n    y = X < 2\n    def __repr__(self):\n        return self.x.strip()\n";
  expect(await resultsOf(source)).toEqual([]);
  expect(await resultsOf(source.replace("__repr__", "name"))).not.toEqual([]);
});

describe("a change is not made if it would leave", () => {
  // Each source takes the change once the last text is added to it.
  test.each([
    ["a parameter unused", "dropped argument", "def f(a, b):\n    return g(a, key=b)", ", b"],
    ["an import unused", "dropped call", "from copy import copy\ndef f(a):\n    return copy(a)", "\nx = copy"],
    ["a private helper unused", "dropped call", "def _clean(a): ...\ndef f(a):\n    return _clean(a)", "\nx = _clean"],
    [
      "a list never filled",
      "dropped step",
      "def f(a):\n    out = []\n    out.append(a.x)\n    yield out, a",
      "\n    out.append(a)",
    ],
    ["a loop variable unused", "dropped limit", "def f(a):\n    for x in a:\n        yield min(x, g())", ", x, g"],
  ])("%s", async (_, kind, source, addition) => {
    const count = async (text: string) => (await resultsOf(`${text}\n`, kind)).length;
    expect(await count(source + addition)).toBeGreaterThan(await count(source));
    expect(await count(source)).toBe(kind === "dropped limit" ? 1 : 0);
  });

  test("a comment about what is gone", async () => {
    expect(await resultsOf(wrap("# Strip it first.\ng(a.strip())"), "dropped call")).toEqual([]);
    expect(await resultsOf(wrap("# Hand it on.\ng(a.strip())"), "dropped call")).toHaveLength(1);
  });

  test("a variable unbound", async () => {
    expect(await resultsOf(wrap("c = g()\nh(c)"), "swapped statements")).toEqual([]);
    expect(await resultsOf("def f():\n    return (c := g()) and c.x\n")).not.toContain("def f():\n    return c.x\n");
  });
});

test("a mutation names its function, and a line that runs only where it matters", async () => {
  const source = "class C:\n    def f(self, a):\n        if a.x:\n            return 1\n        return a\n";
  expect(await mutations(textFile(source))).toMatchObject([{ symbol: "C.f", line: 4, kind: "dropped special case" }]);
});

test.each([
  ["CRLF and a byte order mark", (text: string) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`)],
  ["Latin-1", (text: string) => Buffer.from(text, "latin1")],
  ["tabs", (text: string) => Buffer.from(text.replaceAll("    ", "\t"))],
])("a file with %s keeps them, and its mode", async (_, save) => {
  const source = wrap("g('é')\nif a < b:\n    h(a.strip())\nelse:\n    i()\n    j()");
  const found = await mutations({ mode: "100755", content: save(source) });
  const expected = (await resultsOf(source)).map((text) => ({ mode: "100755", content: save(text) }));
  expect(found.length).toBeGreaterThan(5);
  expect(found.map((each) => each.apply())).toEqual(expected);
});

test("a file that doesn't parse, and a link, have none", async () => {
  expect(await resultsOf("def f(a):\n    return a < (\n")).toEqual([]);
  expect(await mutations({ mode: "120000", content: Buffer.from(wrap("g(a < b)")) })).toEqual([]);
});

describe("every result parses, differs from its source, and has no stray white space", () => {
  async function expectSound(source: TreeFile): Promise<number> {
    const found = await mutations(source);
    const before = await pythonParser.parseUncached(source);
    const oddities = (text: string) => text.match(/\S {2,}[^\s#]|[ \t]$|\n{4}/gm)?.length ?? 0;
    for (const { apply } of found) {
      const root = await pythonParser.parseUncached(apply());
      const text = apply().content.toString();
      expect(root && nodesOfType(root, "ERROR").length, text).toBe(0);
      expect(root && nodesOfType(root, "block").some((block) => block.text === ""), text).toBe(false);
      expect(root?.hash, text).not.toBe(before?.hash);
      expect(oddities(text), text).toBeLessThanOrEqual(oddities(source.content.toString()));
    }
    return found.length;
  }

  const fill = (forms: string[], parts: Record<string, fc.Arbitrary<string>>) =>
    fc.constantFrom(...forms).chain((form) => {
      const pieces = form.split(/\b([EB])\b/).map((piece) => parts[piece] ?? fc.constant(piece));
      return fc.tuple(...pieces).map((texts) => texts.join(""));
    });
  const atom = fc.constantFrom("a", "b", "self.start", "self.end", "1", "a[0]", "a[1:b]", "'x'", "b.strip()");
  const operations = ["(E + 1)", "(E < E)", "(E and E or E)", "(not E)", "abs(E)", "max(E, E)", "(E if E else E)"];
  const calls = ["g(E, key=E)", "(E is None)", "(E in (E, E))", "[g(x) for x in E if E]", "a.get(E, E)", "(E / E)"];
  const expression = (depth: number): fc.Arbitrary<string> =>
    depth === 0 ? atom : fc.oneof(atom, fill([...operations, ...calls], { E: expression(depth - 1) }));
  const simple = ["a = E", "b += E", "self.n = E", "g(E)  # note", "return E", "g(a); g(b)", "if E: g(a)"];
  const compound = ["if E:\nB", "if E:\nB\nelif E:\nB\nelse:\nB", "for x in E:\nB", "try:\nB\nfinally:\nB"];
  const block = (depth: number): fc.Arbitrary<string> => {
    const parts = { E: expression(2), ...(depth > 0 && { B: block(depth - 1) }) };
    const statements = fc.array(fill(depth > 0 ? [...simple, ...compound] : simple, parts), {
      minLength: 1,
      maxLength: 2,
    });
    return statements.map((lines) => lines.join("\n").replace(/^/gm, "    "));
  };

  test("in random functions", async () => {
    let count = 0;
    const property = fc.asyncProperty(block(1), async (body) => {
      count += await expectSound(textFile(`${HEADER}${body}\n${FOOTER}`));
    });
    await fc.assert(property, { seed: 15, numRuns: 60, endOnFailure: true });
    expect(count).toBeGreaterThan(300);
  });

  test("in a bundled task", async () => {
    const source = readFileSync(packagePath("tasks/rate-limiter/repo/sluice/bucket.py"), "utf8");
    expect(await expectSound(textFile(source))).toBeGreaterThan(10);
  });
});
