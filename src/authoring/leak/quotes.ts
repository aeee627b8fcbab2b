import type { GradingScope } from "../../grading/scope.js";
import { allNodes, ancestors, field, isDefinition, type Node } from "../../language/python/syntax/node.js";
import { isPython, parsePython } from "../../language/python/syntax/parse.js";
import { decodeText } from "../../language/text.js";
import type { Task } from "../../task/task.js";

/** A shorter line, or one with fewer names, is what anyone would write. White space isn't counted. */
const LEAST_CHARS = 20;
const LEAST_NAMES = 2;

/** What the agent is told, by where it stands in the task. */
export function documentsOf({ visible, advice }: Task): [name: string, text: string][] {
  return [
    ["spec.md", visible.spec],
    ["issue.md", visible.issue ?? ""],
    ...advice.map(({ text, patch }, at): [string, string] => [
      `messages[${at}] of distractor.yaml`,
      `${text}\n${patch ?? ""}`,
    ]),
  ];
}

/** The fix's distinctive lines that the spec, the issue or the advice quote, however they are spaced or wrapped. */
export async function findQuotes(scope: GradingScope): Promise<{ document: string; line: string }[]> {
  const lines = await distinctiveLines(scope);
  return documentsOf(scope.task).flatMap(([document, text]) => {
    const squeezedText = squeezed(text);
    return lines.filter((line) => squeezedText.includes(squeezed(line))).map((line) => ({ document, line }));
  });
}

/** The lines of Python that the gold patch adds, and that the repository has nowhere. */
async function distinctiveLines(scope: GradingScope): Promise<string[]> {
  const sources = [...scope.task.visible.repo].filter(([path]) => isPython(path));
  const existing = sources.map(([, file]) => squeezed(decodeText(file.content))).join("\n");
  const found = new Set<string>();
  for (const [path, file] of scope.graded(scope.gold)) {
    const root = file && isPython(path) && (await parsePython(file));
    if (!root) continue;
    const names = new Map<number, number>();
    for (const { line } of allNodes(root).filter(isImplementation)) names.set(line, (names.get(line) ?? 0) + 1);
    for (const [at, text] of decodeText(file.content).split("\n").entries()) {
      const line = text.replace(/\s+#[^"']*$/, "").trim();
      const telling = (names.get(at + 1) ?? 0) >= LEAST_NAMES && squeezed(line).length >= LEAST_CHARS;
      if (telling && !existing.includes(squeezed(line))) found.add(line);
    }
  }
  return [...found];
}

/** A name in what code does. A spec must be free to state a signature, an import or a message. */
function isImplementation(node: Node): boolean {
  if (node.type !== "identifier") return false;
  const chain = [node, ...ancestors(node)];
  const inHeader = (each: Node) => each.parent && isDefinition(each.parent) && each !== field(each.parent, "body");
  return !chain.some((each) => each.type.startsWith("import_") || each.type === "type" || inHeader(each));
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}
