import { removeItems } from "../edit/lines.js";
import { replace, type Source } from "../edit/source.js";
import { field, lastName, type Node, nameOf, nodesOfType } from "../syntax/node.js";
import { type Candidate, isName, type Operator, swap } from "./operator.js";
import { areSiblings } from "./siblings.js";

/** The position of an optional last argument of Python's own functions and methods. */
const OPTIONAL_AT: Readonly<Record<number, RegExp>> = {
  0: /^[lr]?strip$/,
  1: /^(r?split|enumerate|get|sum|r?find|index|round)$/,
  2: /^replace$/,
};

function* dropped(node: Node, source: Source): Iterable<Candidate> {
  const list = node.parent;
  const call = list?.parent;
  if (list?.type !== "argument_list" || call?.type !== "call" || /^(format|dict|update)$/.test(lastName(call))) return;
  const edits = list.children.length > 1 ? removeItems(source, list.children, [node]) : [replace(list, "()")];
  const drop = (plausibility: number): Candidate => ({ kind: "dropped argument", plausibility, edits, at: call });
  const parameters = parametersOf(call, source);
  if (node.type === "dictionary_splat") yield drop(0.75);
  else if (node.type === "keyword_argument") {
    const value = field(node, "value");
    const parameter = parameters.find((one) => (one.children[0] ?? one).text === nameOf(node));
    const fallback = field(parameter, "value");
    if (fallback && fallback.hash !== value?.hash) yield drop(0.9);
    // The callee is unknown. What is passed by keyword usually has a default, and that is often None.
    if (!parameter && value?.type !== "none") yield drop(0.75);
    if (!fallback && (value?.type === "true" || value?.type === "false")) {
      const flipped = replace(value, value.type === "true" ? "False" : "True");
      yield { kind: "flipped flag", plausibility: 0.5, edits: [flipped], at: call };
    }
  } else if (positional(call).at(-1) === node && !list.children.some(({ type }) => type === "list_splat")) {
    const index = list.children.indexOf(node);
    const fallback = field(parameters[index], "value");
    const isBuiltIn = parameters.length === 0 && !/^(re|os\.path)\./.test(call.text) && node.type !== "none";
    const isOptional = OPTIONAL_AT[index]?.test(lastName(call)) || (lastName(call) === "pop" && list.text === "(0)");
    if (fallback ? fallback.hash !== node.hash : isBuiltIn && isOptional) yield drop(0.9);
  }
}

function* swapped(node: Node, source: Source): Iterable<Candidate> {
  const isResult = node.type === "tuple" && node.parent?.type === "return_statement";
  const isOrdered = node.type === "call" && !/^(isinstance|issubclass|\w+attr|min|max|super)$/.test(lastName(node));
  const items = isResult ? node.children : isOrdered ? positional(node) : [];
  for (const [index, first] of items.entries()) {
    const second = items[index + 1];
    if (second && isName(first) && isName(second) && areSiblings(lastName(first), lastName(second))) {
      yield { kind: "swapped arguments", plausibility: 0.55, edits: swap(source, first, second) };
    }
  }
}

export function positional(call: Node): Node[] {
  const list = field(call, "arguments");
  if (list?.type !== "argument_list") return [];
  return list.children.filter(({ type }) => type !== "keyword_argument" && type !== "dictionary_splat");
}

/** The parameters that a call fills, if it calls the file's only function or method of that name. Otherwise none. */
function parametersOf(call: Node, source: Source): Node[] {
  const callee = field(call, "function");
  const isMethod = /^(self|cls)$/.test(field(callee, "object")?.text ?? "");
  if (!isMethod && callee?.type !== "identifier") return [];
  const found = nodesOfType(source.root, "function_definition").filter((node) => nameOf(node) === lastName(call));
  const parameters = (found.length === 1 && field(found[0], "parameters")?.children) || [];
  return parameters.filter(({ text, type }) => !/^(self|cls)$/.test(text) && !type.endsWith("_separator"));
}

export const argumentOperators: Operator[] = [dropped, swapped];
