import { isFunction } from "../../../language/c-like/expressions.js";
import { descendants, field, type Node } from "../../../language/syntax/node.js";
import { assertionIn } from "./assertions.js";
import { type Declaration, declarationIn, type TestFile } from "./test-file.js";

/** What could end a copy before its last statement, change the suite's state for good, or wait for ever. */
const NOT_REPEATABLE = /\b(async|await|skip|todo|done|Promise|setTimeout)\b|snapshot|\.(mock|hoisted|fails)\(/i;
const RUNS_CODE = /^(call|new|await)_expression$/;

/**
 * A statement that declares a copy of a test, whose last assertion expects a value that no honest code gives. It
 * catches a result that equals everything, which no assertion on fixed values can. The copy lies in copies of its
 * suites, with their variables and hooks, so it can go at the end of the file, where it disturbs no real test.
 * Undefined if the test can't be repeated so.
 */
export function copyOf(file: TestFile, test: Declaration, name: string, salt: number): string | undefined {
  const { callback } = test;
  const body = field(callback, "body");
  const last = body?.type === "block" ? body.children.at(-1) : undefined;
  const call = last?.type === "expression_statement" ? last.children[0] : undefined;
  const expected = assertionIn(file, call)?.expected;
  if (!expected || expected.type === "spread_element" || NOT_REPEATABLE.test(callback.text)) return undefined;
  if (descendants(body, (node) => !isFunction(node)).some(({ type }) => type === "return_statement")) return undefined;
  const [node, wrong] = wrongLiteral(expected, salt) ?? [expected, `[${expected.text}, ${salt}]`];
  return inSuites(test, textWith(callback, node, wrong), name);
}

function inSuites({ callee, call, title }: Declaration, callback: string, name: string): string | undefined {
  const statement = call.parent;
  const block = statement?.type === "expression_statement" ? statement.parent : undefined;
  const declared = (as: string) => `${callee}(${JSON.stringify(as)}, ${callback});`;
  if (block?.type === "program") return declared(name);
  const suite = declarationIn(block?.parent?.parent?.parent);
  if (!block || suite?.kind !== "suite" || suite.callback !== block.parent) return undefined;
  const kept = block.children.filter(
    ({ type, text }) => /_declaration$/.test(type) || /^(before|after)Each\b/.test(text),
  );
  // A suite's own statements run before any test does, and its other hooks may set up what can't be set up twice.
  const runsCode = (node: Node) =>
    node.type === "variable_declaration" &&
    descendants(node, (each) => !isFunction(each)).some(({ type }) => RUNS_CODE.test(type));
  if (kept.some(runsCode) || block.children.some(({ text }) => /^(before|after)(All)?\(/.test(text))) return undefined;
  const statements = [...kept.map(({ text }) => text.replace(/;?$/, ";")), declared(title)];
  return inSuites(suite, `() => {\n${statements.join("\n")}\n}`, name);
}

/** The last number or string of a literal, and another for it. The literal keeps its shape. */
function wrongLiteral(node: Node | undefined, salt: number): [Node, string] | undefined {
  if (node?.type === "number") return [node, node.text.endsWith("n") ? `${salt}n` : String(salt)];
  if (node?.type === "string") return [node, `${node.text.slice(0, -1)}${salt}${node.text.at(-1)}`];
  if (node?.type === "pair") return wrongLiteral(field(node, "value"), salt);
  return node?.type === "array" || node?.type === "object" ? wrongLiteral(node.children.at(-1), salt) : undefined;
}

/** Nodes keep their text and not their offsets, so each is looked for before the sibling that follows it. */
function textWith(root: Node, node: Node, replacement: string): string {
  const { parent } = node;
  if (node === root || !parent) return replacement;
  let at = parent.text.length;
  for (const sibling of parent.children.toReversed()) {
    at = parent.text.lastIndexOf(sibling.text, at - sibling.text.length);
    if (sibling === node) break;
  }
  return textWith(root, parent, parent.text.slice(0, at) + replacement + parent.text.slice(at + node.text.length));
}
