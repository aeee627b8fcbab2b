import type { Language } from "../language.js";
import { pythonFindings } from "./findings/index.js";
import { isConfiguration } from "./findings/runner-files.js";
import { outlineFile } from "./outline.js";
import { isPython } from "./syntax/parse.js";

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
  codeOnly: (source) => source.replace(COMMENT_OR_STRING, (text) => text.replace(/[^\n]/g, " ")),
  lineComment: "#",
  slips: [
    { mistake: "excludes_boundary", old: " < ", new: " <= " },
    { mistake: "excludes_boundary", old: " > ", new: " >= " },
    { mistake: "includes_boundary", old: " <= ", new: " < " },
    { mistake: "includes_boundary", old: " >= ", new: " > " },
    { mistake: "off_by_one", old: " + 1", new: "" },
    { mistake: "off_by_one", old: " - 1", new: "" },
    { mistake: "needs_both", old: " or ", new: " and " },
    { mistake: "needs_either", old: " and ", new: " or " },
  ],
};
