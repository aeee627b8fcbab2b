import { setImmediate } from "node:timers/promises";
import type { TreeCursor } from "web-tree-sitter";
import { hashOf } from "../hash.js";
import { MAX_DEPTH, type Node } from "./node.js";

/** A tree-sitter grammar, and how to tell its code from its formatting. */
export interface Grammar {
  /** As in the name of its WebAssembly file. */
  name: string;
  /** The types of node that are dropped, besides comments. */
  ignored: ReadonlySet<string>;
  /** Other names for types of node. Every other member sees these. */
  sameAs: Readonly<Record<string, string>>;
  /** The types of node that have a value and no children. */
  leaves: ReadonlySet<string>;
  leafValue(node: Node): string;
  /** A type of node that is compared as text. */
  verbatim?: string;
  /** Whether a comma changes what the node read so far means. `previous` is the type of the token before it. */
  countsComma?(node: Node, previous: string): boolean;
  keepsChild?(parent: Node, child: Node): boolean;
  /** The node itself, changed if need be, or another to take its place. */
  simplify(node: Node): Node;
  /** The documentation in the comments that stand directly above a node. */
  docstringIn?(comments: readonly string[]): string | undefined;
  /** Comments that the compiler acts on. They are kept, as nodes. */
  directive?: RegExp;
  /** What the parser reads in place of a source that the grammar would get wrong. It must be as long. */
  repair?(source: string): string;
  /** Whether a source is not safe to parse. */
  refuses?(source: string): boolean;
}

/** Copying a large file takes long enough to hold up other work, so the event loop gets a turn after this many nodes. */
const NODES_PER_TURN = 1000;
const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ";"]);

/** Copies the tree under the cursor into plain data, with formatting normalised away. */
export async function convert(cursor: TreeCursor, source: string, grammar: Grammar): Promise<Node> {
  let count = 0;
  const comments = { texts: [] as string[], endLine: 0 };

  /** Notes the comment under the cursor, unless it is a directive and so is code. */
  function skipsComment(): boolean {
    if (!grammar.docstringIn) return true;
    const [start, line] = [cursor.startIndex, cursor.startPosition.row + 1];
    const text = source.slice(start, cursor.endIndex);
    const startsLine = /(^|\n)[ \t]*$/.test(source.slice(Math.max(0, start - 100), start));
    const isDirective = grammar.directive?.test(text) ?? false;
    if (line > comments.endLine + 1 || !startsLine) comments.texts = [];
    if (startsLine && !isDirective) comments.texts.push(text);
    comments.endLine = cursor.endPosition.row + 1;
    return !isDirective;
  }

  function* read(grammarType: string, depth: number): Generator<void, Node> {
    if (++count % NODES_PER_TURN === 0) yield;
    const type = grammar.sameAs[grammarType] ?? grammarType;
    const start = cursor.startIndex;
    const node: Node = {
      type,
      field: cursor.currentFieldName ?? undefined,
      text: source.slice(start, cursor.endIndex),
      start,
      line: cursor.startPosition.row + 1,
      endLine: 0,
      parent: undefined,
      children: [],
      operator: "",
      value: undefined,
      docstring: undefined,
      hash: 0,
    };
    if (comments.texts.length > 0 && type !== "comment") {
      const texts = comments.texts.splice(0);
      if (node.line === comments.endLine + 1) node.docstring = grammar.docstringIn?.(texts);
    }
    const parts: (string | number)[] = [type];
    const isLeaf = grammar.leaves.has(type);
    if (isLeaf) {
      node.value = grammar.leafValue(node);
      parts.push(node.value);
    } else if (depth >= MAX_DEPTH || type === grammar.verbatim || type === "comment") {
      parts.push(node.text);
    } else if (cursor.gotoFirstChild()) {
      let previous = "";
      do {
        const childType = cursor.nodeType;
        if (childType === "comment" ? skipsComment() : grammar.ignored.has(childType)) continue;
        if (cursor.nodeIsNamed) {
          const child = yield* read(childType, depth + 1);
          if (grammar.keepsChild?.(node, child) ?? true) {
            child.parent = node;
            node.children.push(child);
            parts.push(child.hash);
          }
        } else if (childType === "," && grammar.countsComma?.(node, previous)) parts.push(",");
        else if (!PUNCTUATION.has(childType)) {
          parts.push(childType);
          node.operator += node.operator ? ` ${childType}` : childType;
        }
        previous = childType;
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    node.endLine = isLeaf ? node.line : cursor.endPosition.row + 1;
    node.hash = hashOf(parts);
    return type === "parenthesized_expression" ? unwrapped(node) : grammar.simplify(node);
  }
  const reading = read(cursor.nodeType, 0);
  for (let step = reading.next(); ; step = reading.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}

/** A node's only child, to take its place. A node with more children, or with none, is returned as it is. */
export function unwrapped(node: Node): Node {
  const [only] = node.children;
  if (!only || node.children.length > 1) return node;
  only.field = node.field;
  return only;
}
