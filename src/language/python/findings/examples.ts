import { testIndexer } from "../../findings/examples.js";
import { undecorated } from "../syntax/definitions.js";
import { descendants, type Node, nameOf, nodesOfType } from "../syntax/node.js";
import { parsePython } from "../syntax/parse.js";

export const indexTests = testIndexer(parsePython, (root) => {
  const units = nodesOfType(root, "function_definition").map((node) =>
    node.parent?.type === "decorated_definition" ? node.parent : node,
  );
  const isTest = (unit: Node): boolean => /^test./.test(nameOf(undecorated(unit)));
  const tables = descendants(root, (node) => node.type !== "function_definition").filter(
    (node) => node.type === "assignment",
  );
  return {
    tests: units.filter(isTest).map((node) => ({ node, name: nameOf(undecorated(node)) })),
    shared: [...tables, ...units.filter((unit) => !isTest(unit))],
  };
});
