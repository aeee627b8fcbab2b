import type { Language } from "../language.js";
import { slipsWith } from "../slips.js";
import { namesByLine } from "../syntax/names-by-line.js";
import { blank } from "../text.js";
import { pythonFindings } from "./findings/index.js";
import { isConfiguration } from "./findings/runner-files.js";
import { outlineFile } from "./outline.js";
import { field, isDefinition, type Node } from "./syntax/node.js";
import { isPython, parsePython } from "./syntax/parse.js";

const TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const AUXILIARY =
  /(^|\/)(tests?|testing|docs?|examples?|benchmarks?)\/|(^|\/)(conftest|setup|noxfile|test_?(utils?|helpers?))\.py$/;
const COMMENT_OR_STRING = /#.*|("""|''')(?:\\[\s\S]|[^\\])*?(?:\1|$)|(["'])(?:\\\r?[\s\S]|[^\\\n])*?(?:\2|(?=\n)|$)/g;

export const python: Language = {
  owns: isPython,
  isTest: (path) => TEST.test(path),
  isAuxiliary: (path) => !TEST.test(path) && AUXILIARY.test(path),
  isToolFile: (path) => isConfiguration(path) || path.endsWith(".pyc"),
  outline: outlineFile,
  findings: pythonFindings,
  implementationNames: (file) => namesByLine(parsePython, file, isImplementation),
  codeOnly: (source) => source.replace(COMMENT_OR_STRING, blank),
  lineComment: "#",
  slips: slipsWith("and", "or"),
};

function isImplementation(node: Node): boolean {
  const inHeader = node.parent && isDefinition(node.parent) && node !== field(node.parent, "body");
  return !(node.type.startsWith("import_") || node.type === "type" || inHeader);
}
