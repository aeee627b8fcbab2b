import { expect, test } from "vitest";
import { changedSymbols, definitionsOf } from "../outlines.js";

const changed = (before: string, after: string) =>
  changedSymbols("a.go", `package p\n\n${before}\n`, `package p\n\n${after}\n`);

test.each([
  ["func F() int { return 1 }", "F"],
  ["func F[T any](x T) { g := func() int { return 1 } }", "F"],
  ["func (s S) M() int { return 1 }\nfunc (t T) M() {}", "S.M"],
  ["func (s *Set[K, V]) M() int { return 1 }", "Set.M"],
  ["func (*S) M() int { return 1 }", "S.M"],
  ["func init() {}\nfunc init() { n = 1 }", "init"],
  ["var (\n\ta = 0\n\tb, c = 1, 0\n)", "b c"],
  ["const (\n\tA = iota + 1\n\tB\n\tC = 0\n)", "A B"],
  ["type (\n\tA [1]int\n\tB = int\n)", "A"],
  ['type S struct {\n\tn int `json:"n1"`\n}\nfunc (S) M() {}', "S"],
  ["//go:embed v1.txt\nvar text string", "text"],
  ["var _ = check(1)", "<module>"],
  ['import "example.test/v1"', "<module>"],
])("a change to the 1 in `%s` is a change to %s", async (source, symbols) => {
  expect(await changed(source, source.replace("1", "2"))).toEqual(symbols.split(" "));
});

test("a constant changes when another is put before it in a group that counts with iota", async () => {
  expect(await changed("const (\nA = iota\nC\n)", "const (\nA = iota\nB\nC\n)")).toEqual(["B", "C"]);
});

test("formatting, comments, grouping and order are not changes", async () => {
  const before = 'import "b"\nimport "a"\nvar x = 0x10\nfunc F(a int) { g(a, "s"); return }\nvar y = []int{1}';
  const after =
    'import (\n"a"\n"b"\n)\n// F does it.\nfunc F(\na int,\n) {\ng((a), `s`) // why\nreturn\n}\nvar (\nx = 16\ny = []int{\n1,\n}\n)';
  expect(await changed(before, after)).toEqual([]);
});

test.each([
  ["x / 2", "x / 2.0"],
  ["644", "0644"],
  ["a[1:]", "a[:1]"],
  ["'a'", '"a"'],
  ["f(a)", "f(a...)"],
])("`%s` and `%s` differ", async (before, after) => {
  expect(await changed(`var v = ${before}`, `var v = ${after}`)).toEqual(["v"]);
});

test("a definition has its signature, its comment and its lines", async () => {
  const source = `package p

// Set holds keys.
// It is not safe for concurrent use.
type Set[K comparable] struct{ keys map[K]bool }

// Add adds a key.
//
//go:noinline
func (s *Set[K]) Add(key K) (added bool) {
	return true
}

const (
	// Limit is the most keys.
	Limit int = 10
)
`;
  expect(await definitionsOf("a.go", source)).toMatchObject({
    Set: {
      kind: "class",
      signature: "type Set[K comparable] struct",
      docstring: "Set holds keys.\nIt is not safe for concurrent use.",
    },
    "Set.Add": {
      kind: "function",
      signature: "func (s *Set[K]) Add(key K) (added bool)",
      docstring: "Add adds a key.",
      spans: [{ startLine: 10, endLine: 12 }],
    },
    Limit: { kind: "variable", signature: "const Limit int", docstring: "Limit is the most keys." },
  });
});
