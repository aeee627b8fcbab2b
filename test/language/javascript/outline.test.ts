import { expect, test } from "vitest";
import { defaultSites } from "../../../src/grading/root-cause.js";
import { languageOf } from "../../../src/language/index.js";
import { textFile } from "../../../src/tree/tree.js";
import { changedSymbols, definitionsOf } from "../outlines.js";

test.each([
  ["a.js", "function f() { return 1 }", "f"],
  ["a.mjs", "export async function* f() { yield 1 }", "f"],
  ["a.mjs", "export default function () { return 1 }", "default"],
  ["a.mjs", "export default { data() { return 1 } }", "default.data"],
  ["a.js", "const a = 0, f = (x) => x + 1", "f"],
  ["a.js", "const { a, b: c } = load(1)", "a c"],
  ["a.js", "function f() { const inner = () => 1; return inner }", "f.inner"],
  ["a.js", "function f() { const n = 1; return n }", "f"],
  ["a.js", "class A { constructor() { this.n = 1 } }", "A.constructor"],
  ["a.js", "class A { static n = 1; m() {} }", "A.n"],
  ["a.js", "class A { #m = () => 1 }", "A.#m"],
  ["a.js", "class A { get n() { return 0 } set n(v) { go(1) } }", "A.n"],
  ["a.js", "class A { [Symbol.iterator]() { return 1 } }", "A.[Symbol.iterator]"],
  ["a.js", "const A = class extends B(1) { m() {} }", "A"],
  ["a.js", "const o = { m() { return 1 }, n: 0 }", "o.m"],
  ["a.js", "const o = { m() {}, n: 1 }", "o"],
  ["a.js", "const o = wrap({ hooks: { 'on-end': () => 1 } })", "o.hooks.on-end"],
  ["a.cjs", "exports.f = function () { return 1 }", "f"],
  ["a.cjs", "module.exports.f = exports.g = () => 1", "f"],
  ["a.cjs", "module.exports = function parse() { return 1 }", "parse"],
  ["a.cjs", "module.exports = (text) => 1", "module.exports"],
  ["a.cjs", "module.exports = { g, f() { return 1 } }", "f"],
  ["a.cjs", "module.exports = { g, limit: 1 }", "limit"],
  ["a.js", "function A() {}\nA.prototype.m = function () { return 1 }", "A.m"],
  ["a.js", "A.prototype = { m: function () { return 1 } }", "A.m"],
  ["a.js", "Object.assign(A.prototype, { m() { return 1 } })", "A.m"],
  ["a.js", "Object.defineProperty(A.prototype, 'n', { get() { return 1 } })", "A.n.get"],
  ["a.js", "getter(req, 'host', function host() { return 1 })", "host"],
  ["a.js", "(function () { function f() { return 1 } })()", "f"],
  ["a.js", ";(function () { var n = 1 }).call(this)", "n"],
  ["a.js", "!function (root, make) { root.x = make() }(this, function () { function f() { return 1 } })", "f"],
  ["a.js", "define(['b'], function (b) { function f() { return 1 } })", "f"],
  ["a.js", "var A = (function () { function A() {} A.prototype.m = function () { return 1 }; return A })()", "A.m"],
  ["a.js", "names.forEach(function (name) { const f = () => 1 })", "<module>"],
  ["a.js", "const x = require('v1')", "<module>"],
  ["a.js", "const pattern = /a{1}/", "pattern"],
  ["a.jsx", "const Page = () => <p title='a'>Step 1</p>", "Page"],
  ["a.tsx", "export const Page = <T,>(p: T) => <p>{1}</p>", "Page"],
  ["a.ts", "const f = <T>(x: T) => <number>x + 1", "f"],
  ["a.ts", "function f(a: string): 1;\nfunction f(a: any) { return a }", "f"],
  ["a.mts", "export namespace N.M { export function f() { return 1 } }", "N.M.f"],
  ["a.cts", "abstract class A { abstract m(): 1; private n = 0 }", "A.m"],
  ["a.ts", "class A { @cache(1) m() {} n() {} }", "A.m"],
  ["a.ts", "@tag(1) export class A { m() {} }", "A"],
  ["a.ts", "export const o = { f: (() => 1) as F } satisfies O", "o.f"],
  ["a.ts", "interface I<in A, out B = 0> { a: A }\nfunction f() { return 1 }", "f"],
  ["a.ts", "interface I {\n  (): A\n  /** B. */\n  <T>(t: T): B<T>\n  <U>(): 1\n}\nclass C { m() {} }", "I"],
  ["a.ts", "export enum E { A = 1 }", "E"],
  ["a.ts", "interface I { m(): 1 }", "I"],
])("in %s, a change to the 1 in `%s` is a change to %s", async (path, source, symbols) => {
  expect(await changedSymbols(path, source, source.replace("1", "2"))).toEqual(symbols.split(" "));
});

test("formatting, comments and the order of imports and definitions are not changes", async () => {
  const before = `import { a, b } from 'x'
import c from 'y'
const f = x => ({ 'k': 0x10, s: 'it\\'s' })
function g(a, b) { return <p>
  one   two</p> }
`;
  const after = `\uFEFFimport c from "y";\r
import { b, a, } from "x";\r
/** Doc. */
function g(
  a, // first
  b,
) {
  return (<p>one two</p>);
};
const f = (x) => ({ k: 16, s: \`it's\` });
`;
  expect(await changedSymbols("a.js", before, after)).toEqual([]);
});

test.each([
  ["type T = A | B", "type T =\n  | (A)\n  | B"],
  ["interface I { a: A; in?: B; <T>(t: T): C }", "interface I {\n  a: A\n  in?: B\n  <T>(t: T): C\n}"],
])("`%s` is the same when it is broken into lines", async (before, after) => {
  expect(await changedSymbols("a.ts", before, after)).toEqual([]);
});

test.each([
  ["const [a] = x", "const [, a] = x"],
  ["x.a", "x?.a"],
  ["let a = 1", "const a = 1"],
  ["return a + b * c", "return (a + b) * c"],
  ["return i++", "return ++i"],
  ["return g()", "return\ng()"],
  ["return /a/", "return /a/g"],
  ["'use strict'", "'use sloppy'"],
])("`%s` and `%s` differ", async (before, after) => {
  expect(await changedSymbols("a.js", `function f() { ${before} }`, `function f() { ${after} }`)).toEqual(["f"]);
});

test("a definition has its signature, its comment and its lines", async () => {
  const source = `let n = 0; // not a comment on parse
export const parse = async (
  text: string, // the input
): Promise<Tree> => {
  return read(text);
};
/**
 * A box.
 */
export class Box<T> extends Base {
  /** In litres. */
  @memo
  size(unit = "l"): number {
    return 1;
  }
}
`;
  expect(await definitionsOf("a.ts", source)).toMatchObject({
    n: { kind: "variable", signature: "let n" },
    parse: { kind: "function", signature: "const parse = async (text: string): Promise<Tree>", docstring: undefined },
    Box: { kind: "class", signature: "class Box<T> extends Base", docstring: "A box." },
    "Box.size": {
      signature: 'size(unit = "l"): number',
      docstring: "In litres.",
      local: false,
      spans: [{ headerLine: 13, endLine: 15 }],
    },
  });
});

test("types and lists of exports are a root cause only where the fix changes nothing else", async () => {
  const treeOf = (n: number, m: number) =>
    new Map([["a.ts", textFile(`type T = ${n};\nexport { f as f${n} };\nfunction f() { return ${m} }`)]]);
  const sites = async (n: number, m: number) => (await defaultSites(treeOf(1, 1), treeOf(n, m))).map((s) => s.symbol);
  expect(await sites(2, 2)).toEqual(["f"]);
  expect(await sites(2, 1)).toEqual(["<module>", "T"]);
});

test("strings, comments and regular expressions are blanked, and divisions are not", () => {
  const source = "a = b / c < d / e; // x < y\nf(/ < '/, ' < ', `\n < `) /* < */ > 1";
  const code = languageOf("a.js")?.codeOnly(source);
  expect(code?.replace(/ +/g, " ")).toBe("a = b / c < d / e; \nf( , , \n ) > 1");
  expect(code).toHaveLength(source.length);
});
