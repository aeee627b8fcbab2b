import { listChanges } from "./changes.js";
import type { Finding } from "./finding.js";
import { go } from "./go/index.js";
import { javascriptLanguages } from "./javascript/index.js";
import type { FindingsInput, Language } from "./language.js";
import { python } from "./python/index.js";
import { selectFindings } from "./select-findings.js";
import { changedTestData } from "./test-data.js";

const LANGUAGES: readonly Language[] = [python, ...javascriptLanguages, go];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find((language) => language.owns(path));
}

/** Signs of a false fix in what a patch added, by file and line. No content of `after` makes it throw. */
export async function findFalseFixes(input: FindingsInput): Promise<Finding[]> {
  const changes = listChanges(input.before, input.after, (path) => {
    const language = languageOf(path);
    return input.isFrozen(path) && language?.isTestData?.(path, input.publicTests) ? undefined : language;
  });
  const findings: Finding[][] = [];
  // JavaScript and TypeScript share one function, which reads the files of both.
  for (const find of new Set(LANGUAGES.map((language) => language.findings))) findings.push(await find(changes, input));
  for (const change of changes) {
    const isToolFile = LANGUAGES.some((language) => language.isToolFile(change.path));
    if (input.isFrozen(change.path) && !isToolFile) findings.push(await changedTestData(change));
  }
  return selectFindings(findings.flat());
}
