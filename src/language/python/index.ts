import type { TreeFile } from "../../tree/tree.js";
import type { Language } from "../language.js";
import { slipsWith } from "../slips.js";
import { namesByLine } from "../syntax/names-by-line.js";
import { memoize } from "../syntax/node.js";
import { blank } from "../text.js";
import { pythonFindings } from "./findings/index.js";
import { isConfiguration } from "./findings/runner-files.js";
import { mutations } from "./mutations/index.js";
import { outlineFile } from "./outline.js";
import { withoutTests } from "./remove-tests/index.js";
import { field, isDefinition, type Node } from "./syntax/node.js";
import { isPython, parsePython } from "./syntax/parse.js";
import { COMMENT_OR_STRING } from "./syntax/text.js";

const TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const AUXILIARY =
  /(^|\/)(tests?|testing|docs?|examples?|benchmarks?)\/|(^|\/)(conftest|setup|noxfile|test_?(utils?|helpers?))\.py$/;

export const python: Language = {
  owns: isPython,
  isTest: (path) => TEST.test(path),
  isAuxiliary: (path) => !TEST.test(path) && AUXILIARY.test(path),
  isToolFile: (path) => isConfiguration(path) || path.endsWith(".pyc"),
  outline: outlineFile,
  findings: pythonFindings,
  implementationNames: (file) => namesByLine(parsePython, file, isImplementation),
  passingTests,
  codeOnly: (source) => source.replace(COMMENT_OR_STRING, blank),
  lineComment: "#",
  slips: slipsWith("and", "or"),
  mutations: memoize(mutations),
  withoutTests,
};

function isImplementation(node: Node): boolean {
  const inHeader = node.parent && isDefinition(node.parent) && node !== field(node.parent, "body");
  return !(node.type.startsWith("import_") || node.type === "type" || inHeader);
}

function passingTests({ content }: TreeFile, runner: string): string {
  const names = [...new Set(content.toString().match(/(?<=def )test\w*/g) ?? ["test_nothing"])];
  if (runner !== "unittest") return names.map((name) => `def ${name}():\n    assert True\n`).join("\n\n");
  const methods = names.map((name) => `    def ${name}(self):\n        pass\n`);
  return `import unittest\n\n\nclass Tests(unittest.TestCase):\n${methods.join("\n")}`;
}
