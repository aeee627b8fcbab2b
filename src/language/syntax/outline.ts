import { MB } from "../../limits.js";
import { sharedCache } from "../cache.js";
import { hashOf } from "../hash.js";
import { type Definition, type Language, MODULE, type Outline } from "../language.js";
import type { Node } from "./node.js";
import type { FileParser } from "./parse.js";

/** A definition of the outline, with the syntax nodes that it comes from. */
export interface DefinitionSyntax extends Pick<Definition, "kind" | "hash" | "local"> {
  /** Where it is first defined, decorators included. */
  node: Node;
  /** Where the name is defined again as the same kind of thing. `hash` covers every definition, of any kind. */
  redefinitions: Node[];
}

/** An `Outline` whose definitions keep their syntax nodes. */
export interface OutlineSyntax {
  definitions: ReadonlyMap<string, DefinitionSyntax>;
  imports: number;
}

/** Collects a file's outline as its tree is walked. */
export function outlineBuilder(root: Node) {
  const definitions = new Map<string, DefinitionSyntax>();
  const imports = new Set<number>();
  const define = (symbol: string, definition: Omit<DefinitionSyntax, "redefinitions">): void => {
    const first = definitions.get(symbol);
    if (!first) {
      definitions.set(symbol, { ...definition, redefinitions: [] });
      return;
    }
    first.hash = hashOf([first.hash, definition.hash]);
    if (first.kind === definition.kind) first.redefinitions.push(definition.node);
  };
  return {
    define,
    addImport: (hash: number): void => void imports.add(hash),
    /** `rest` holds a hash of each piece of top-level code that is neither a definition nor an import. */
    finish(rest: readonly number[]): OutlineSyntax {
      if (rest.length > 0) define(MODULE, { kind: "module", node: root, hash: hashOf(rest), local: false });
      return { definitions, imports: imports.size > 0 ? hashOf([...imports].sort()) : 0 };
    },
  };
}

const DEFINITION_BYTES = 700;
const cached = sharedCache<Outline>({
  maxBytes: 4 * MB,
  bytesOf: ({ definitions }) => definitions.size * DEFINITION_BYTES,
});

/** An outline holds no syntax node, so it is far smaller than the syntax tree and is cached for longer. */
export function outliner(
  { parseUncached }: FileParser,
  outlineOf: (root: Node) => OutlineSyntax,
  describe: (symbol: string, definition: DefinitionSyntax) => Definition,
): Language["outline"] {
  return cached(async (file) => {
    // The distractor outlines many files once each, and their trees would only crowd the cache.
    const root = await parseUncached(file);
    if (!root) return undefined;
    const { definitions, imports } = outlineOf(root);
    return { definitions: new Map([...definitions].map(([name, each]) => [name, describe(name, each)])), imports };
  });
}
