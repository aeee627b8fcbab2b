import { removeItems } from "../edit/lines.js";
import { rangeOf, replace, type Source } from "../edit/source.js";
import { argumentsOf, field, lastName, type Node, nameOf, nodesOfType } from "../syntax/node.js";
import { type Candidate, isName, keepOnly, type Operator, swap } from "./operator.js";
import { areSiblings } from "./siblings.js";
import { occurrences } from "./uses.js";

/** Functions and methods whose result is often the same as what they were given. */
const NORMALISING_FUNCTION =
  /^(abs|sorted|reversed|list|tuple|set|frozenset|dict|int|float|str|bool|round|copy|deepcopy|fspath|abspath|normpath|normcase|realpath|expanduser|(un)?(escape|quote)\w*|_*(normali[sz]e|clean|saniti[sz]e|strip|canonical|ensure|coerce)\w*)$/;
const NORMALISING_METHOD =
  /^(lower|upper|casefold|title|capitalize|[lr]?strip|copy|replace|expandtabs|resolve|absolute|normalize|removeprefix|removesuffix|astimezone|zfill|[lr]just)$/;

const pairs = (text: string): string[][] => text.split(" ").map((pair) => pair.split(">"));
const FUNCTIONS = pairs("min>max max>min any>all all>any round>int int>round sorted>list");
const METHODS = pairs(
  "split>rsplit rsplit>split partition>rpartition rpartition>partition find>rfind rfind>find rindex>index " +
    "strip>lstrip strip>rstrip lstrip>strip rstrip>strip ljust>rjust rjust>ljust startswith>endswith endswith>startswith " +
    "match>search search>match fullmatch>match floor>ceil ceil>floor floor>trunc deepcopy>copy casefold>lower " +
    "removeprefix>lstrip removesuffix>rstrip popleft>pop appendleft>append bisect_left>bisect_right " +
    "bisect_right>bisect_left isdigit>isalnum isalnum>isalpha isfile>exists isdir>exists realpath>abspath " +
    "abspath>normpath title>capitalize capitalize>title setdefault>get union>intersection issubset>issuperset",
);
/** How many arguments these take without their optional last one. */
const REQUIRED = new Map(
  Object.entries({ split: 1, rsplit: 1, replace: 2, enumerate: 1, get: 1, sum: 1, find: 1, index: 1, round: 1 }),
);

function* droppedCalls(node: Node, source: Source): Iterable<Candidate> {
  if (node.type !== "call" || node.parent?.type === "expression_statement") return;
  const [name, receiver, given] = [lastName(node), field(field(node, "function"), "object"), positional(node)];
  const keep = (part: Node | undefined) =>
    node.field === "right" && field(node.parent, "left")?.hash === part?.hash
      ? undefined
      : keepOnly(source, node, part);
  if (NORMALISING_FUNCTION.test(name) && given.length === 1) {
    // These often convert text, and without them the next line fails at once.
    yield { kind: "dropped call", plausibility: /^(int|float|str)$/.test(name) ? 0.55 : 0.9, edits: keep(given[0]) };
  } else if (receiver && NORMALISING_METHOD.test(name) && !/^(os|copy|dataclasses|unicodedata)$/.test(receiver.text)) {
    yield { kind: "dropped call", plausibility: 0.9, edits: keep(receiver) };
  }
  if (!receiver && /^(min|max)$/.test(name) && given.length === 2) {
    for (const part of given.filter(({ type }) => !/^(integer|float|unary_operator)$/.test(type))) {
      yield { kind: "dropped limit", plausibility: 0.85, edits: keep(part) };
    }
  }
}

function* lookAlikes(node: Node, source: Source): Iterable<Candidate> {
  const callee = node.type === "call" ? field(node, "function") : undefined;
  const name = field(callee, "attribute") ?? callee;
  if (name?.type !== "identifier") return;
  const count = argumentsOf(node).length;
  const isStatement = node.parent?.type === "expression_statement";
  for (const [from, to = ""] of name === callee ? FUNCTIONS : METHODS) {
    if (from !== name.text || isStatement !== (from === "appendleft")) continue;
    // With no limit, the two kinds of split agree.
    if (/split$/.test(from) ? count < 2 || callee?.text === "re.split" : /^(int|round|sorted)$/.test(from) && count > 1)
      continue;
    if (/^(self|cls|super\(\))$/.test(field(callee, "object")?.text ?? "") && !defines(source, to)) continue;
    const isOpposite = /^(min|max|any|all|startswith|endswith|union|issubset|[lr]just|int)$/.test(from);
    yield { kind: "look-alike call", plausibility: isOpposite ? 0.5 : 0.85, edits: [replace(name, to)] };
  }
  if (name !== callee && name.text === "pop" && count === 2 && !isStatement) {
    yield { kind: "look-alike call", plausibility: 0.85, edits: [replace(name, "get")] };
  }
  const [value, type] = argumentsOf(node);
  if (callee?.text === "isinstance" && value && type && isName(type) && node.field === "condition") {
    yield { kind: "exact type", plausibility: 0.6, edits: [replace(node, `type(${value.text}) is ${type.text}`)] };
  }
}

function* droppedArguments(node: Node, source: Source): Iterable<Candidate> {
  const list = node.type === "call" ? field(node, "arguments") : undefined;
  if (list?.type !== "argument_list" || /^(format|dict|update)$/.test(lastName(node))) return;
  const name = lastName(node);
  const parameters = parametersOf(node, source);
  for (const [index, argument] of list.children.entries()) {
    const keyword = argument.type === "keyword_argument" ? nameOf(argument) : undefined;
    const isLast = !keyword && index === positional(node).length - 1 && !argument.type.endsWith("splat");
    const parameter = keyword
      ? parameters?.find((one) => (nameOf(one) || one.children[0]?.text || one.text) === keyword)
      : undefined;
    const fallback = field(isLast ? parameters?.[index] : parameter, "value");
    const value = keyword ? field(argument, "value") : argument;
    if (fallback ? fallback.hash === value?.hash : parameter || value?.type === "none") continue;
    const isOptional =
      isLast &&
      (REQUIRED.get(name) === index ||
        (/^([lr]?strip|pop)$/.test(name) && index === 0 && (name !== "pop" || argument.text === "0")));
    if (!fallback && !keyword && !isOptional && argument.type !== "dictionary_splat") continue;
    const edits = list.children.length > 1 ? removeItems(source, list.children, [argument]) : [replace(list, "()")];
    yield { kind: "dropped argument", plausibility: fallback || isOptional ? 0.9 : 0.75, edits };
    if (keyword && (value?.type === "true" || value?.type === "false") && !fallback) {
      const flipped = { ...rangeOf(value), text: value.type === "true" ? "False" : "True" };
      yield { kind: "flipped flag", plausibility: 0.5, edits: [flipped] };
    }
  }
}

function* swappedArguments(node: Node, source: Source): Iterable<Candidate> {
  const isTuple = node.type === "tuple" && node.parent?.type === "return_statement";
  if (
    !isTuple &&
    (node.type !== "call" || /^(isinstance|issubclass|[gs]etattr|hasattr|min|max|super)$/.test(lastName(node)))
  )
    return;
  const items = isTuple ? node.children : positional(node);
  for (const [index, first] of items.entries()) {
    const second = items[index + 1];
    if (second && isName(first) && isName(second) && areSiblings(lastName(first), lastName(second))) {
      yield { kind: "swapped arguments", plausibility: 0.55, edits: swap(source, first, second) };
    }
  }
}

function positional(call: Node): Node[] {
  const list = field(call, "arguments");
  if (list?.type !== "argument_list") return [];
  return list.children.filter(({ type }) => type !== "keyword_argument" && type !== "dictionary_splat");
}

function defines(source: Source, name: string): boolean {
  return occurrences(source.root, name).some(({ parent }) => parent?.type === "function_definition");
}

/** The parameters that a call fills, if it calls the file's only function or method of that name. */
function parametersOf(call: Node, source: Source): Node[] | undefined {
  const callee = field(call, "function");
  const isMethod = /^(self|cls)$/.test(field(callee, "object")?.text ?? "");
  if (!isMethod && callee?.type !== "identifier") return undefined;
  const found = nodesOfType(source.root, "function_definition").filter((node) => nameOf(node) === lastName(call));
  const parameters = found.length === 1 ? field(found[0], "parameters")?.children : undefined;
  return parameters?.filter(({ text, type }) => !/^(self|cls)$/.test(text) && !type.endsWith("_separator"));
}

export const callOperators: Operator[] = [droppedCalls, lookAlikes, droppedArguments, swappedArguments];
