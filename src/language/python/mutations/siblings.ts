import { replace, type Source } from "../edit/source.js";
import { identifiersIn, isBoundAt, occurrences, useOf } from "../edit/uses.js";
import { ancestors, argumentsOf, enclosingFunction, field, lastName, memoize, type Node } from "../syntax/node.js";
import type { Candidate, Operator } from "./operator.js";

const COUNTERPARTS = (
  "start,end start,stop begin,end min,max left,right lo,hi low,high lower,upper first,last prev,next old,new " +
  "src,dst source,target width,height row,col rows,cols x,y i,j a,b head,tail before,after prefix,suffix " +
  "top,bottom open,close inner,outer read,write in,out hits,misses curr,max"
)
  .split(" ")
  .map((pair) => pair.split(","));
/** A name gets no more than this many replacements. */
const MOST = 2;

/** Whether two names differ in one part that has a counterpart, as `min_width` and `max_width`, or `a1` and `a2` do. */
export function areSiblings(first: string, second: string): boolean {
  const [a, b] = [first.toLowerCase(), second.toLowerCase()];
  if (a === b) return false;
  if (/\d/.test(a) && a.replace(/\d+/, "0") === b.replace(/\d+/, "0")) return true;
  const replaces = (from = "", to = ""): boolean =>
    a.includes(from) && a.replace(from.length < 3 ? new RegExp(`(?<=^|_)${from}(?=_|$)`) : from, to) === b;
  return COUNTERPARTS.some(([one, other]) => replaces(one, other) || replaces(other, one));
}

function* variables(node: Node): Iterable<Candidate> {
  const scope = node.type === "identifier" && isValue(node) ? enclosingFunction(node) : undefined;
  if (!scope || !variablesOf(scope).includes(node.text)) return;
  const offered = (name: string): boolean =>
    isBoundAt(name, node) && !node.parent?.children.some(({ text }) => text === name);
  const siblings = variablesOf(scope).filter((name) => areSiblings(node.text, name));
  for (const name of siblings.filter(offered).slice(0, MOST)) {
    yield { kind: "sibling variable", plausibility: 0.6, edits: [replace(node, name)] };
  }
  const bindings = occurrences(scope, node.text).filter((other) => useOf(other) === "binds");
  const origin = bindings.length === 1 ? originOf(field(bindings[0]?.parent, "right")) : undefined;
  if (origin && bindings[0]?.parent?.type === "assignment" && offered(origin)) {
    yield { kind: "unprocessed value", plausibility: 0.8, edits: [replace(node, origin)] };
  }
}

/** The variable that an expression is a tidied form of, and so has the same type as: `x` in `abs(x)` or `x.strip()`. */
function originOf(value: Node | undefined): string | undefined {
  let from: Node | undefined;
  if (value?.type === "call" && /^(abs|sorted|list|round|min|max|int|float|dict|set|deepcopy)$/.test(lastName(value))) {
    from = argumentsOf(value).find(({ type }) => type === "identifier");
  } else if (value?.type === "call" && /^([lr]?strip|lower|upper|replace|copy)$/.test(lastName(value))) {
    from = field(field(value, "function"), "object");
  } else if (value?.type === "subscript" && value.children[1]?.type === "slice") from = value.children[0];
  else if (value?.type === "binary_operator" && /^(\+ |- \d+$)/.test(`${value.operator} ${value.children[1]?.text}`))
    from = value.children[0];
  else if (value?.type === "boolean_operator" && value.operator === "or") from = value.children[0];
  else if (value?.type === "conditional_expression")
    from = value.children.find((part, at) => at !== 1 && part.type === "identifier");
  return from?.type === "identifier" ? from.text : from && originOf(from);
}

function* attributes(node: Node, source: Source): Iterable<Candidate> {
  const name = node.type === "attribute" ? field(node, "attribute") : undefined;
  if (!name || useOf(name) !== "reads") return;
  const owner = ancestors(node).find(({ type }) => type === "class_definition") ?? source.root;
  const object = field(node, "object")?.text ?? "";
  const scope = object === "self" ? owner : enclosingFunction(node);
  const others = (scope ? identifiersIn(scope) : []).filter(
    ({ field: role, parent, text }) =>
      role === "attribute" &&
      field(parent, "object")?.text === object &&
      arity(parent) === arity(node) &&
      areSiblings(name.text, text) &&
      parent?.parent?.parent !== node.parent?.parent,
  );
  for (const text of [...new Set(others.map((other) => other.text))].slice(0, MOST)) {
    yield { kind: "sibling attribute", plausibility: 0.6, edits: [replace(name, text)] };
  }
}

/** How many arguments an attribute is called with, or -1 if it is not called. */
function arity(attribute: Node | undefined): number {
  return attribute?.field === "function" ? argumentsOf(attribute.parent).length : -1;
}

function isValue(node: Node): boolean {
  const isKeywordOfSameName = node.parent?.type === "keyword_argument" && node.parent.children[0]?.text === node.text;
  return node.field !== "attribute" && node.field !== "function" && !isKeywordOfSameName && useOf(node) === "reads";
}

const variablesOf = memoize((scope: Node): string[] => {
  const bindings = identifiersIn(scope).filter((node) => node.field !== "attribute" && useOf(node) === "binds");
  return [...new Set(bindings.map(({ text }) => text))];
});

export const siblingOperators: Operator[] = [variables, attributes];
