import type { Edit } from "./edit.js";
import type { Manual, Passage } from "./manual.js";
import { caseWords, type Usage } from "./usage.js";
import { identifiersIn, wordsIn } from "./words.js";

/** One test that fails on one bug. */
export interface Case {
  id: string;
  usage: Usage;
  /** What a spec for this test would quote or point to. */
  passages: readonly Passage[];
  edit: Edit;
  /** The test's error. */
  failure: string;
  /** The strings of the source that the test runs. */
  wording: readonly string[];
  /** How many test functions fail. */
  failingFunctions: number;
  /** The share that fail of the tests that run the changed lines, and of this test's own parameters. */
  shares: { ofLines: number; ofParameters: number };
}

const CHECKS_TEXT =
  /\bmatch=|Regexp?\(|\bcaplog\b|\.args\b|\.message\b|\bstr\(\w*(e|exc\w*|err\w*|\.value|\.exception)\)/;
const MAKES_MESSAGE = /\braise\b|\b(warn\w*|log(ger|ging)?\.\w+)\(/;
const CORNER = new Set(
  wordsIn(`bad bogus broken bug compat corner degenerate deprecated edge empty error fail illegal invalid issue legacy
  malformed negative overflow regression too unknown warning weird workaround wrong zero`),
);
const REMARK = /#.*\b(issue|bug|work.?around|compat\w*|legacy|special.case|edge.case|corner.case|hack)\b/i;

/** Why the docs may not settle what a test catches of a bug. Undefined if they seem to. */
export function doubtAbout(manual: Manual, each: Case): string | undefined {
  const text = each.passages.flatMap(({ paragraphs }) => paragraphs).join("\n");
  return doubtAboutFailure(each, text) ?? doubtAboutInput(manual, each, text);
}

/** The right result must be one that a reader of the docs could write down. */
function doubtAboutFailure({ usage, edit, failure, wording }: Case, docs: string): string | undefined {
  const missed = /DID NOT (?:RAISE|WARN)\D*?(\w+(?:Error|Exception|Warning))?\W*$|(\w+) not (?:raised|triggered)/m.exec(
    failure,
  );
  const bearsOnMessage = missed || !failure || MAKES_MESSAGE.test(edit.removed);
  if (/Regex pattern|" does not match "/.test(failure) || (bearsOnMessage && CHECKS_TEXT.test(usage.test.own))) {
    return "it hangs on the text of a message";
  }
  if (missed && !docs.includes(missed[1] ?? missed[2] ?? "Warning"))
    return "the docs don't name the error that it expects";
  if (!isAssertion(failure)) return undefined;
  const compared = comparedStrings(failure);
  const differs = (words: string) => compared.filter((side) => side.includes(words)).length === 1;
  const unknown = wording.find((words) => differs(words) && !docs.includes(words));
  return unknown && `the docs don't give the wording ${JSON.stringify(unknown)}`;
}

/** A bug that few of the tests which run it notice shows only on special input, and the docs must speak of that input. */
function doubtAboutInput(manual: Manual, each: Case, docs: string): string | undefined {
  const { id, usage, edit, failure, shares, passages } = each;
  const share = Math.min(shares.ofLines, shares.ofParameters);
  const isBroad = each.failingFunctions >= 3 && (share >= 0.3 || each.failingFunctions >= 8);
  if (isBroad) return undefined;
  const topic = caseWords(usage);
  const isSpokenOf = passages.some(({ title, paragraphs }) =>
    paragraphs.map((text) => wordsIn(`${title} ${text}`)).some((words) => topic.every((word) => words.includes(word))),
  );
  const corner = topic.find((word) => CORNER.has(word));
  if (corner && !isSpokenOf) return `it tries a corner ("${corner}") that the docs don't speak of`;
  if (REMARK.test(edit.context)) return "the changed code is a special case";

  const isShown = comparedStrings(failure).some(
    (side) => side.length > 3 && docs.includes(side) && (id.includes("[") ? id : usage.test.own).includes(side),
  );
  if (edit.isMarginal && share < 0.5) return "the bug shows only at a limit";
  if (isShown) return undefined;
  if (/^\s*except\b/m.test(edit.removed) && share < 1) return "the bug shows only on bad input";

  const unknown = topic.filter((word) => manual.rarity(word) === 1);
  const changed = new Set(identifiersIn(edit.context));
  const isOption = [...usage.options, ...usage.values].some(
    (name) => changed.has(name) && passages.some(({ names }) => names.has(name)),
  );
  if (isOption && unknown.length <= 1) return undefined;
  if (unknown.length > 0) return `the docs don't speak of "${unknown[0]}"`;
  if (share >= 0.3) return undefined;
  const isSingledOut = isSpokenOf && topic.length > 0 && shares.ofParameters >= 0.3;
  return isSingledOut ? undefined : "the bug shows only on input that the docs don't single out";
}

function isAssertion(failure: string): boolean {
  return /^(E\s+)?(assert|AssertionError)/.test(failure);
}

function comparedStrings(failure: string): string[] {
  return isAssertion(failure) ? stringsIn(failure.split("\n")[0] as string) : [];
}

/** The contents of the strings that are quoted within one line. */
export function stringsIn(text: string): string[] {
  return [...text.matchAll(/(["'])((?:\\.|(?!\1)[^\\\n])*)\1/g)].map((match) => match[2] as string);
}
