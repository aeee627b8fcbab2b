import { parserFor } from "../../syntax/parse.js";
import { grammar } from "./grammar.js";

export const pythonParser = parserFor(grammar);
export const parsePython = pythonParser.parse;

export function isPython(path: string): boolean {
  return path.endsWith(".py");
}
