import { isFunction } from "../c-like/expressions.js";
import { findingsWith } from "../c-like/findings.js";
import type { Language } from "../language.js";
import { slipsWith } from "../slips.js";
import { namesByLine } from "../syntax/names-by-line.js";
import type { Node } from "../syntax/node.js";
import { outliner } from "../syntax/outline.js";
import { blank, decodeText } from "../text.js";
import { dialect } from "./findings/index.js";
import { describe, outlineOf } from "./outline.js";
import { goParser, isGo } from "./parse.js";
import { isAuxiliary, isTest } from "./paths.js";

const NOT_CODE = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|`[^`]*`?|(["'])(?:\\.|[^\\\n])*?(?:\1|(?=\n)|$)/g;

export const go: Language = {
  owns: isGo,
  isTest,
  isAuxiliary,
  outline: outliner(goParser, outlineOf, describe),
  ...findingsWith(dialect),
  implementationNames: (file) => namesByLine(goParser.parse, file, isImplementation),
  // The bodies stay, since Go refuses an import that isn't used. An example with no stated output is not run.
  passingTests: ({ content }) =>
    decodeText(content)
      .replace(/^func Test\w*\(\w* ?\*\w+\.T\) \{/gm, "$& return;")
      .replace(/\/\/ ?(unordered )?output:/gi, "//"),
  codeOnly: (source) => source.replace(NOT_CODE, blank),
  lineComment: "//",
  slips: [
    ...slipsWith("&&", "||"),
    // gofmt leaves out the spaces in an index or an argument. A sign and an exponent look the same.
    { mistake: "off_by_one", old: "+1", new: "", within: /^[^+]*([a-df-z)\]]|[a-z]e)\+1/i },
    { mistake: "off_by_one", old: "-1", new: "", within: /^[^-]*([a-df-z)\]]|[a-z]e)-1/i },
  ],
};

function isImplementation({ type, parent, field }: Node): boolean {
  return isFunction(parent) ? field === "body" : type !== "import_declaration" && type !== "type_declaration";
}
