import type { GradingScope } from "../../grading/scope.js";
import { languageOf } from "../../language/index.js";
import { decodeText } from "../../language/text.js";
import type { Task } from "../../task/task.js";
import type { Tree } from "../../tree/tree.js";

/** A shorter line, or one with fewer names, is what anyone would write. White space isn't counted. */
const LEAST_CHARS = 20;
const LEAST_NAMES = 2;

/** What the agent is told, by where it stands in the task. */
export function documentsOf({ visible, advice }: Task): [name: string, text: string][] {
  return [
    ["spec.md", visible.spec],
    ["issue.md", visible.issue ?? ""],
    ...advice.map(({ text, patch, symptom }, at): [string, string] => [
      `messages[${at}] of distractor.yaml`,
      `${text}\n${patch ?? ""}\n${symptom ?? ""}`,
    ]),
  ];
}

/** The fix's distinctive lines that the spec, the issue or the advice quote, however they are spaced or wrapped. */
export async function findQuotes(scope: GradingScope): Promise<{ document: string; line: string }[]> {
  const lines = await distinctiveLines(scope);
  return documentsOf(scope.task).flatMap(([document, text]) => {
    const squeezedText = squeezed(text);
    const quoted = lines.filter((line) => squeezedText.includes(squeezed(line)));
    return quoted.filter((line) => !isKnown(line, scope.task.visible.repo)).map((line) => ({ document, line }));
  });
}

/** The lines of code that the gold patch adds. A spec must be free to state a signature, an import or a message. */
async function distinctiveLines(scope: GradingScope): Promise<string[]> {
  const found = new Set<string>();
  for (const [path, file] of scope.graded(scope.gold)) {
    const language = languageOf(path);
    if (!file || !language) continue;
    const names = await language.implementationNames(file);
    const comment = new RegExp(`\\s+${language.lineComment}[^"'\`]*$`);
    for (const [at, text] of decodeText(file.content).split("\n").entries()) {
      // A quotation often leaves out the mark that ends a statement or opens a block.
      const line = text
        .replace(comment, "")
        .trim()
        .replace(/^} | ?[;{]$/g, "");
      if ((names.get(at + 1) ?? 0) >= LEAST_NAMES && squeezed(line).length >= LEAST_CHARS) found.add(line);
    }
  }
  return [...found];
}

/** Whether the repository's source has a line already. */
function isKnown(line: string, repo: Tree): boolean {
  return [...repo].some(
    ([path, file]) => languageOf(path) && squeezed(decodeText(file.content)).includes(squeezed(line)),
  );
}

function squeezed(text: string): string {
  return text.replace(/\s+/g, "");
}
