import type { TestReach } from "../project/reach.js";
import type { Manual } from "./manual.js";
import type { Usage } from "./usage.js";
import { identifiersIn, lastName } from "./words.js";

/** Methods whose meaning the language's own containers and files settle. */
const STANDARD = new Set(
  `add append clear close copy count discard extend flush get index insert items keys pop popitem read readline remove
  reverse seek setdefault sort tell update values write`.split(/\s+/),
);
const MOCK = /\b(assert_(not_)?called\w*|call_count|call_args\w*|mock_calls|patch(\.object)?\(|monkeypatch\.setattr)/;
const COUNTER = /(?<=\.)\w*(count|calls)(?= \+= )/g;

/** Why a test checks more than the docs promise, whatever the bug. Undefined if there is no sign of that. */
export function objectionTo(
  manual: Manual,
  { test, code, entries, options }: Usage,
  functions: TestReach["functions"],
): string | undefined {
  const own = new Set([
    ...test.defined,
    ...(code.match(/(?<=\b(def|class) |\bself\.)\w+|(?<![.\w])\w+(?= = )/g) ?? []),
  ]);
  for (const header of code.match(/\bdef .*|\blambda [^:]*|\bfor .* in /g) ?? [])
    for (const name of identifiersIn(header)) own.add(name);
  const hidden = identifiersIn(code).find(
    (name) => /^_(?!_\w+__$)\w/.test(name) && !own.has(name) && !manual.names.has(name),
  );
  if (hidden) return `it uses the private name ${hidden}`;
  const aliased = functions.find(({ symbol, depth }) => depth === 0 && /^_[^_.][^.]*(\.__init__)?$/.test(symbol));
  if (aliased) return `it calls the private ${aliased.symbol}`;
  if (MOCK.test(code)) return "it uses a mock";
  if (code.match(COUNTER)?.some((name) => new RegExp(`assert.*\\.${name}\\b`).test(test.own))) return "it counts calls";

  const documented = new Set(entries.flatMap(({ symbol, isDocumented }) => (isDocumented ? lastName(symbol) : [])));
  const unknown = [...entries.map(({ symbol }) => lastName(symbol)), ...options].find(
    (name) => !documented.has(name) && !manual.names.has(name) && !STANDARD.has(name) && !name.startsWith("__"),
  );
  if (unknown) return `the docs don't name ${unknown}`;
  return documented.size === 0 ? "it names nothing that is documented" : undefined;
}
