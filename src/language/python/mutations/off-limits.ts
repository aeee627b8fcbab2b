import {
  argumentsOf,
  descendants,
  enclosingFunction,
  field,
  lastName,
  memoize,
  type Node,
  nameOf,
} from "../syntax/node.js";

const PLATFORM =
  /\b(sys\.(version|hexversion|platform|implementation|byteorder|maxsize)|os\.name\b|platform\.|TYPE_CHECKING|_*(IS_)?(PY\d+\w*|PYPY|WINDOWS|WIN)\b|version_info|__version__)/;
const REPORTER = /(^|\.)_*(warn\w*|log|log_\w+|deprecat\w+)$|(^|\.)_*(log|logger|logging|warnings)\.\w+$/i;
const MESSAGE_NAME = /(^|_)(msg|message|errmsg|warning)s?$/i;
const UNSPECIFIED = new Set([
  "assert_statement",
  "raise_statement",
  "type",
  "decorator",
  "parameters",
  "lambda_parameters",
  "case_pattern",
  "import_statement",
  "import_from_statement",
  "global_statement",
  "nonlocal_statement",
]);

/**
 * Whether no specification could say what this code should be: messages, types, assertions, `__repr__`, and checks of
 * the version or platform. Nothing in it is changed.
 */
export const isOffLimits = memoize((node: Node): boolean => {
  if (UNSPECIFIED.has(node.type)) return true;
  if (node.field === "condition") return PLATFORM.test(node.text) || onlyReports(field(node.parent, "consequence"));
  switch (node.type) {
    case "function_definition":
      return /^(__repr__|_repr_\w+|__rich_repr__)$/.test(nameOf(node));
    case "call":
      return isReport(node) || /(Error|Exception|Warning)$/.test(lastName(node)) || initialisesError(node);
    case "expression_statement":
      return node.children.some((child) => isReport(child) || buildsMessage(child));
    case "comparison_operator":
    case "boolean_operator":
    case "conditional_expression":
      return PLATFORM.test(node.text);
    case "except_clause":
      return /^except[^:]*\b(ImportError|ModuleNotFoundError)\b/.test(node.text);
    default:
      return node.field === "arguments" && lastName(node.parent) === "cast";
  }
});

/** Whether a statement or clause may be dropped or moved whole. It may hold a `raise`, as a guard does. */
export function isMovable(statement: Node): boolean {
  if (isOffLimits(statement)) return false;
  return !descendants(statement).some(
    (node) =>
      /^(assert|global|nonlocal)_statement$|_definition$/.test(node.type) ||
      (node.field === "condition" && isOffLimits(node)) ||
      isReport(node) ||
      field(node, "function")?.text === "print",
  );
}

function isReport(node: Node): boolean {
  const callee = node.type === "call" ? (field(node, "function")?.text ?? "") : "";
  if (callee === "print") return argumentsOf(node).some((argument) => argument.text.endsWith("stderr"));
  return REPORTER.test(callee) && !/^((math|np|numpy)\.)?log$/.test(callee);
}

function onlyReports(block: Node | undefined): boolean {
  const statements = block?.children ?? [];
  return statements.length > 0 && statements.every((node) => node.type === "expression_statement" && isOffLimits(node));
}

function initialisesError(call: Node): boolean {
  const owner = enclosingFunction(call)?.parent?.parent;
  return lastName(call) === "__init__" && /(Error|Exception|Warning)\b/.test(field(owner, "superclasses")?.text ?? "");
}

/** Whether an expression sets or extends a variable that is named as a message, or is read only to raise or report. */
function buildsMessage(node: Node): boolean {
  const target = node.type === "call" ? field(field(node, "function"), "object") : field(node, "left");
  const scope = enclosingFunction(node);
  if (!scope || !target || !(node.type === "call" || node.type.endsWith("assignment"))) return false;
  return MESSAGE_NAME.test(lastName(target)) || messageVariables(scope).has(target.text);
}

const messageVariables = memoize((scope: Node): ReadonlySet<string> => {
  const isMessage = (node: Node): boolean => node.type === "raise_statement" || isReport(node);
  const outside = descendants(scope, (node) => !isMessage(node));
  const names = new Set(outside.filter(isMessage).flatMap((node) => descendants(node).map((inner) => inner.text)));
  for (const node of outside) {
    const isSet = node.field === "left" && node.parent?.type.endsWith("assignment");
    const isExtended = node.field === "object" && node.parent?.parent?.parent?.type === "expression_statement";
    if (!isSet && !isExtended) names.delete(node.text);
  }
  return names;
});
