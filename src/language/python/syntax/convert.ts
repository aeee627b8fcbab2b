import { setImmediate } from "node:timers/promises";
import type { TreeCursor } from "web-tree-sitter";
import { hashOf } from "../../hash.js";
import { MAX_DEPTH, type Node } from "./node.js";
import { canonicalNumber, decodeString } from "./text.js";

const MAX_NAME = 160;
/** Copying a large file takes long enough to hold up other work, so the event loop gets a turn after this many nodes. */
const NODES_PER_TURN = 1000;
const NOT_CODE = new Set(["comment", "line_continuation", "pass_statement", "string_end"]);
const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ";"]);
const LEAVES = new Set(["identifier", "integer", "float", "string_start", "string_content", "type_conversion"]);
const SAME_AS: Record<string, string> = { expression_list: "tuple", pattern_list: "tuple_pattern" };

/** Copies the tree under the cursor into plain data, with formatting normalised away. */
export async function convert(cursor: TreeCursor, source: string): Promise<Node> {
  let count = 0;
  function* read(grammarType: string, depth: number): Generator<void, Node> {
    if (++count % NODES_PER_TURN === 0) yield;
    const type = SAME_AS[grammarType] ?? grammarType;
    const node: Node = {
      type,
      field: cursor.currentFieldName ?? undefined,
      text: source.slice(cursor.startIndex, cursor.endIndex),
      line: cursor.startPosition.row + 1,
      endLine: 0,
      parent: undefined,
      children: [],
      operator: "",
      value: undefined,
      docstring: undefined,
      hash: 0,
    };
    const parts: (string | number)[] = [type];
    if (LEAVES.has(type)) {
      node.value = leafValue(node);
      parts.push(node.value);
    } else if (depth >= MAX_DEPTH || type === "format_specifier") {
      parts.push(node.text);
    } else if (cursor.gotoFirstChild()) {
      do {
        const childType = cursor.nodeType;
        if (NOT_CODE.has(childType)) continue;
        if (cursor.nodeIsNamed) addChild(node, yield* read(childType, depth + 1), parts);
        // This comma counts, because `a[1,]` indexes with a tuple and `a[1]` does not.
        else if (childType === "," && type === "subscript" && node.children.length === 2) parts.push(",");
        else if (!PUNCTUATION.has(childType)) {
          parts.push(childType);
          node.operator += node.operator ? ` ${childType}` : childType;
        }
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    node.endLine = LEAVES.has(type) ? node.line : cursor.endPosition.row + 1;
    node.hash = hashOf(parts);
    return simplify(node);
  }
  const reading = read(cursor.nodeType, 0);
  for (let step = reading.next(); ; step = reading.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}

function leafValue({ type, text }: Node): string {
  if (type === "integer" || type === "float") return canonicalNumber(text);
  if (type !== "identifier") return text;
  // A name is repeated in the dotted name of every definition inside it, so a very long one is shortened.
  return text.length > MAX_NAME ? `${text.slice(0, MAX_NAME)}_${hashOf([text])}` : text.normalize("NFKC");
}

function addChild(parent: Node, child: Node, parts: (string | number)[]): void {
  const [only] = child.children;
  if (child.type === "expression_statement" && child.children.length === 1) {
    if (only?.type === "string" && only.value !== undefined) {
      if (parent.children.length === 0) parent.docstring ??= only.value;
      return;
    }
  }
  if (child.field === "superclasses" && !only) return;
  child.parent = parent;
  parent.children.push(child);
  parts.push(child.hash);
}

function simplify(node: Node): Node {
  const [only] = node.children;
  if (node.type === "parenthesized_expression" && only && node.children.length === 1) {
    only.field = node.field;
    return only;
  }
  return node.type === "string" || node.type === "concatenated_string" ? joinString(node) : node;
}

/** Leaves a string with its decoded pieces and interpolations as children, however it was quoted or split. */
function joinString(node: Node): Node {
  const joined = node.type === "concatenated_string";
  const opening = /^[a-z]*/i.exec(node.text)?.[0].toLowerCase() ?? "";
  const pieces: Node[] = [];
  for (const piece of joined ? node.children.flatMap((part) => part.children) : node.children.slice(1)) {
    const last = pieces.at(-1);
    if (piece.type === "string_content" && !joined) piece.value = decodeString(piece.text, opening);
    if (piece.type === "string_content" && last?.type === "string_content") last.value += piece.value ?? "";
    else pieces.push(piece);
    piece.parent = node;
  }
  // A string at the depth limit was not read, and is left as it is.
  if (node.children.length === 0) return node;
  node.type = "string";
  node.children = pieces;
  if (pieces.every((piece) => piece.type === "string_content")) node.value = pieces[0]?.value ?? "";
  node.hash = hashOf([opening.includes("b") ? "bytes" : "string", ...pieces.map((piece) => piece.value ?? piece.hash)]);
  return node;
}
