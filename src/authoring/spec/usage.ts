import { languageOf } from "../../language/index.js";
import type { TestReach } from "../project/reach.js";
import type { Entry, Manual, Passage } from "./manual.js";
import type { TestCode } from "./test-code.js";
import { identifiersIn, lastName, ownerOf, wordsIn } from "./words.js";

/** What a test uses of a project. */
export interface Usage {
  test: TestCode;
  /** Its code and that of its helpers, without strings and comments. */
  code: string;
  /** The definitions that it names. With a trace, a function counts only if it is run or decorates. */
  entries: Entry[];
  /** The parameters of those definitions that it passes by name. */
  options: string[];
  /** Its strings that the docs write as code, such as the name of a format or of a setting. */
  values: string[];
  /** The words of its name. */
  topic: string[];
}

/** `functions` are those that the test runs, if it was traced. */
export function usageOf(manual: Manual, test: TestCode, functions: TestReach["functions"] | undefined): Usage {
  const usage = usageIn(`${test.own}\n${test.helpers}`, manual, test, functions);
  // Shared fixtures are the same for most tests, so they count only for a test that names nothing itself.
  const namesSome = usage.entries.some(({ isDocumented }) => isDocumented);
  return namesSome ? usage : usageIn(`${test.own}\n${test.helpers}\n${test.fixtures}`, manual, test, functions);
}

function usageIn(text: string, manual: Manual, test: TestCode, functions: TestReach["functions"] | undefined): Usage {
  const code = languageOf(test.file)?.codeOnly(text) ?? text;
  const names = new Set(identifiersIn(code));
  const attributes = new Set(code.match(/(?<=\.)\w+/g));
  const decorators = new Set(code.match(/(?<=^\s*@(\w+\.)*)\w+\b(?!\.)/gm));
  const run = functions && new Set(functions.map(({ file, symbol }) => `${file}:${symbol}`));
  const isUsed = ({ file, symbol, kind }: Entry): boolean => {
    const owner = ownerOf(symbol);
    if (owner && !attributes.has(lastName(symbol))) return false;
    // A decorator runs when the test's file is loaded, and so is not in its trace.
    if (kind === "function" && run) return run.has(`${file}:${symbol}`) || decorators.has(symbol);
    if (owner)
      return names.has(lastName(owner)) || (kind === "function" && manual.entries.get(lastName(symbol))?.length === 1);
    return (
      !test.defined.has(symbol) &&
      (kind !== "variable" || !new RegExp(`\\b${symbol.replaceAll("$", "\\$")} :?= `).test(code))
    );
  };
  // An operator or a built-in function calls a special method without naming it.
  const special = (functions ?? [])
    .filter(({ symbol, depth }) => depth === 0 && /\.__(?!init|new|call)\w+__$/.test(symbol))
    .flatMap(
      ({ file, symbol }) =>
        manual.entries.get(lastName(symbol))?.find((each) => each.file === file && each.symbol === symbol) ?? [],
    );
  const entries = [
    ...new Set([...[...names].flatMap((name) => manual.entries.get(name) ?? []).filter(isUsed), ...special]),
  ];

  const constructors = (manual.entries.get("__init__") ?? []).filter(({ symbol }) => names.has(ownerOf(symbol)));
  const parameters = new Set(
    [...entries, ...constructors].flatMap(({ kind, signature }) =>
      kind === "function" ? identifiersIn(signature) : [],
    ),
  );
  const passed = new Set(code.match(/(?<=[(,{]\s*)\w+(?==[^=]|: )/g));
  const strings = new Set(test.own.match(/(?<=["'])[A-Za-z][\w]{2,}(?=["'])/g));
  return {
    test,
    code,
    entries,
    options: [...passed].filter((name) => parameters.has(name)),
    values: [...new Set([...strings, ...[...passed].filter((name) => name === name.toUpperCase())])].filter((value) =>
      manual.names.has(value),
    ),
    topic: [...new Set(wordsIn(test.name))],
  };
}

/** Whether a passage is the reference of a definition. A page may add its module's name, or leave out its class's. */
export function isReferenceOf({ kind, describes }: Passage, symbol: string): boolean {
  if (describes === undefined) return false;
  if (kind === "docstring") return describes === symbol || describes === `${symbol}.__init__`;
  return `.${describes}`.endsWith(`.${symbol}`) || symbol.endsWith(`.${describes}`);
}

/** The words of a test's name that don't just repeat what it calls. They say which case it is about. */
export function caseWords({ topic, entries }: Usage): string[] {
  const named = new Set(entries.flatMap(({ symbol }) => wordsIn(lastName(symbol))));
  return topic.filter((word) => !named.has(word));
}
