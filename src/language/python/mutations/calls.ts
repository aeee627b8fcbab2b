import { replace, type Source } from "../edit/source.js";
import { occurrences } from "../edit/uses.js";
import { argumentsOf, field, lastName, type Node } from "../syntax/node.js";
import { positional } from "./arguments.js";
import { type Candidate, isName, keepOnly, type Operator } from "./operator.js";

/** Functions and methods whose result is often the same as what they were given. */
const NORMALISING_FUNCTION =
  /^(abs|sorted|reversed|list|tuple|set|frozenset|dict|int|float|str|bool|round|copy|deepcopy|fspath|abspath|normpath|normcase|realpath|expanduser|(un)?(escape|quote)\w*|_*(normali[sz]e|clean|saniti[sz]e|strip|canonical|ensure|coerce)\w*)$/;
const NORMALISING_METHOD =
  /^(lower|upper|casefold|title|capitalize|[lr]?strip|copy|replace|expandtabs|resolve|absolute|normalize|removeprefix|removesuffix|astimezone|zfill|[lr]just)$/;

const pairs = (text: string): string[][] => text.split(" ").map((pair) => pair.split(">"));
const FUNCTIONS = pairs("min>max max>min any>all all>any round>int int>round ");
const METHODS = pairs(
  "split>rsplit rsplit>split partition>rpartition rpartition>partition find>rfind rfind>find rindex>index " +
    "strip>lstrip strip>rstrip lstrip>strip rstrip>strip ljust>rjust rjust>ljust startswith>endswith endswith>startswith " +
    "match>search search>match fullmatch>match floor>ceil ceil>floor floor>trunc deepcopy>copy casefold>lower " +
    "removeprefix>lstrip removesuffix>rstrip popleft>pop appendleft>append bisect_left>bisect_right " +
    "bisect_right>bisect_left isdigit>isalnum isalnum>isalpha isfile>exists isdir>exists realpath>abspath " +
    "abspath>normpath title>capitalize capitalize>title setdefault>get union>intersection issubset>issuperset",
);

function* droppedCalls(node: Node, source: Source): Iterable<Candidate> {
  if (node.type !== "call" || node.parent?.type === "expression_statement") return;
  const [name, receiver, given] = [lastName(node), field(field(node, "function"), "object"), positional(node)];
  const keep = (part: Node | undefined) => keepOnly(source, node, part);
  const isCopyOfLiteral = /^(list|tuple|set|dictionary|string)(_comprehension)?$/.test(given[0]?.type ?? "");
  if (NORMALISING_FUNCTION.test(name) && given.length === 1 && !(isCopyOfLiteral && name !== "sorted")) {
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
    if (from.endsWith("split") && (count < 2 || /^(re|shlex)\./.test(node.text))) continue;
    if (from === "round" ? count > 1 : from === "int" && argumentsOf(node)[0]?.type !== "binary_operator") continue;
    if ([node.parent?.parent, ...argumentsOf(node)].some((near) => near?.type === "call" && lastName(near) === to))
      continue;
    if (/^(self|cls|super\(\))$/.test(field(callee, "object")?.text ?? "") && !defines(source, to)) continue;
    const isOpposite = /^(min|max|any|all|startswith|endswith|union|issubset|[lr]just|int)$/.test(from);
    yield { kind: "look-alike call", plausibility: isOpposite ? 0.5 : 0.85, edits: [replace(name, to)] };
  }
  if (name !== callee && name.text === "pop" && count === 2 && !isStatement) {
    yield { kind: "look-alike call", plausibility: 0.85, edits: [replace(name, "get")] };
  }
  const [value, type] = argumentsOf(node);
  // Nothing has an abstract class as its exact type, and the names of those start with a capital.
  const isConcrete = isName(type) && /^[a-z]/.test(lastName(type)) && !/type|class|cls/.test(lastName(type));
  if (callee?.text === "isinstance" && value && type && isConcrete && node.field === "condition") {
    yield { kind: "exact type", plausibility: 0.6, edits: [replace(node, `type(${value.text}) is ${type.text}`)] };
  }
}

function defines(source: Source, name: string): boolean {
  return occurrences(source.root, name).some(({ parent }) => parent?.type === "function_definition");
}

export const callOperators: Operator[] = [droppedCalls, lookAlikes];
