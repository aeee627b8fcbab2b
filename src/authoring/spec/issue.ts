import { subtract } from "../../collections.js";
import { changedSites } from "../../grading/root-cause.js";
import { languageOf } from "../../language/index.js";
import { changesBetween, type Tree } from "../../tree/tree.js";
import { PROSE, textOf } from "../project/paths.js";
import { identifiersIn } from "./words.js";

/** Text that is written as code, and not as plain words. */
const CODE = /`+[^`]+`+|[\w$]+\(|\w*_\w+|\b[A-Za-z][a-z]*[a-z][A-Z]\w*/g;
const EDIT_VERBS =
  "add|appl(?:y|ies)|catch|chang|check|convert|copy|correct|giv|guard|introduc|mov|refactor|remov|renam|replac|revert|skip|switch|us|wrap";
const TELLS_EDIT = [
  // A sentence of the body that gives an order, as commit messages do. Steps to reproduce are numbered, or add no check.
  new RegExp(
    `(?<=\\n\\n|[a-z)\`][.;]\\s+|\\n[-*] |, so )(?:Also |also |Instead,? )?(?:${EDIT_VERBS})e? (?!(?:an? |the )?(?:\\w+ )?(?:tests?|case|change ?log|docs?)\\b)[^\\n]*`,
    "i",
  ),
  /(?<=^|^[^:\n]{1,30}: )(use|replace|convert|switch|rename|move|refactor|revert) [^\n]*/i,
  /\b((fix(ed|es)?|solved?) (\w+ )?by \w+ing|(this|the) (commit|patch|pr|fix|change) (\w+s|make|is to))\b[^\n]*/i,
  /(?<=^[^\n]*)\b(typo|off.by.one|regexe?s?|regular expression|implementation|backtracking|(by|via) \w+ing)\b[^\n]*/i,
];

/**
 * Signs that an issue describes the fix and not the symptom. `before` and `after` hold all the tests, since a name that
 * they use is one that an issue may state.
 */
export async function fixDescribedIn(issue: string, before: Tree, after: Tree): Promise<string[]> {
  const text = issue
    .replace(/\r\n?/g, "\n")
    .replace(/https?:\S+/g, "")
    .trim();
  const names = await internalNames(new Set(identifiersIn((text.match(CODE) ?? []).join(" "))), before, after);
  const prose = text.replace(/```[\s\S]*?```/g, "");
  const [edit] = TELLS_EDIT.flatMap((pattern) => pattern.exec(prose)?.[0] ?? []);
  return [
    ...(names.length > 0 ? [`it names code that the fix changes or adds (${names.slice(0, 5).join(", ")})`] : []),
    ...(edit ? [`it says what was changed ("${edit.slice(0, 60).trim()}")`] : []),
  ];
}

/** Those of `named` that the fix changes or adds, and that a user wouldn't know from the docs or the tests. */
async function internalNames(named: ReadonlySet<string>, before: Tree, after: Tree): Promise<string[]> {
  if (named.size === 0) return [];
  const sites = (await changedSites(before, after)).flatMap(({ symbol }) => symbol?.split(".") ?? []);
  const edited = [...changesBetween(before, after).keys()].flatMap((path) => {
    const [old = [], fixed = []] = [before, after].map((tree) =>
      languageOf(path)?.codeOnly(textOf(tree, path)).split("\n"),
    );
    return identifiersIn([...subtract(old, fixed, String), ...subtract(fixed, old, String)].join("\n"));
  });
  // A single plain word may be a keyword, and a symptom is often an error's name.
  const compound = edited.filter((name) => /_|[a-z][A-Z]/.test(name));
  const suspects = new Set(
    [...sites, ...compound].filter((name) => named.has(name) && !/(Error|Exception|Warning)$/.test(name)),
  );
  const isPrivate = (name: string) => /^_(?!_\w+__$)./.test(name);
  for (const path of before.keys()) {
    if ([...suspects].every(isPrivate)) break;
    const language = languageOf(path);
    if (!PROSE.test(path) && !language?.isTest(path)) continue;
    const text = textOf(before, path);
    for (const name of identifiersIn(language?.codeOnly(text) ?? text)) if (!isPrivate(name)) suspects.delete(name);
  }
  return [...suspects];
}
