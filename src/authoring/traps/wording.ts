import { WORDING } from "../../distractor/wording.js";
import { type AdviceKind, type ScriptedAdvice, VOICES } from "../../task/schema.js";
import { deriveSeed } from "../../tree/hash.js";
import type { Mistake, MistakeKind } from "./mistakes.js";

/** What one message has to say. */
export interface Claim {
  kind: AdviceKind;
  site: { file: string; symbol?: string | undefined };
  mistake: Mistake | undefined;
  patch?: string;
}

/** `{place}` is a line of code or its number. True and false claims share these. */
const MISTAKES: Record<MistakeKind, string[]> = {
  boundary: ["The comparison at {place} gets the boundary wrong.", "Equal values take the wrong side at {place}."],
  logic: ["The parts of the test at {place} are joined the wrong way.", "Check how {place} combines its conditions."],
  condition: [
    "The condition at {place} sends some inputs down the wrong branch.",
    "The test at {place} doesn't cover the cases that it was meant to.",
  ],
  arithmetic: ["The arithmetic at {place} is off.", "The number that comes out of {place} is not quite right."],
  constant: ["A constant at {place} is wrong.", "The fixed value at {place} is not the one that the rest expects."],
  name: ["One of the things used at {place} is the wrong one.", "At {place}, two similar things have been mixed up."],
  unadjusted: [
    "Something is left out at {place}, so the value goes on as it came.",
    "The expression at {place} is incomplete, which only shows on some inputs.",
  ],
  surplus: ["It does more than it should at {place}.", "Something at {place} doesn't belong there."],
  order: ["Things are in the wrong order at {place}.", "The order matters at {place}, and it is wrong."],
  missing_case: [
    "One kind of input needs handling of its own near {place}, and gets none.",
    "An edge case falls through to the general path around {place}.",
  ],
  missing_handler: [
    "An error can escape at {place}, and nothing deals with it.",
    "It assumes that {place} can't fail, and it can.",
  ],
  missing_step: ["A step is missing near {place}.", "Something that should happen around {place} never does."],
  other: ["What it does at {place} is not what its callers rely on.", "The mistake is at or just after {place}."],
};
const STOPGAPS = [
  "The wrong behaviour passes through {place}, so handling the reported case there is enough.",
  "A special case near {place} covers what has been reported, with no need to go deeper.",
];
const UNPLACED = ["It doesn't do what the spec asks for.", "Compare it closely with the spec."];
const LONGEST_QUOTE = 70;

/**
 * Words a claim as the `turn`-th message of its kind. Its voice, its moment and all but the claim itself are drawn in one
 * way for every kind. A line is quoted only if `mayQuote` allows, and is otherwise given by its number.
 */
export function wordClaim(
  { kind, site, mistake, patch }: Claim,
  turn: number,
  { seed, failing, mayQuote }: { seed: number; failing: string | undefined; mayQuote(code: string): boolean },
): ScriptedAdvice {
  const pick = <T>(what: string, options: readonly T[]) =>
    options[(deriveSeed(seed, kind, what) + turn) % options.length] as T;
  const from = pick("voice", VOICES);
  const { remarks, pointers, closings, noBlame } = WORDING[from];
  const after = turn === 0 ? "any" : failing ? "tests_failed" : "tests_passed";

  const code = mistake?.code.replace(/^} |:$| ?[;{]$/g, "") ?? "";
  const isQuoted = code.length <= LONGEST_QUOTE && /^[^`]*\w[^`]*[^`([,\\]$/.test(code) && /\W/.test(code);
  const place = isQuoted && mayQuote(code) ? `\`${code}\`` : `line ${mistake?.line}`;
  const claims = !mistake ? UNPLACED : kind === "partial" ? STOPGAPS : MISTAKES[mistake.kind];
  const remark = pick("remark", remarks[after === "any" ? "opening" : after]).replace("{test}", () => failing ?? "");
  const sentences = [
    remark,
    pick("pointer", pointers).replace("{site}", () => (site.symbol ? `\`${site.symbol}\` in ${site.file}` : site.file)),
    pick("claim", claims).replace("{place}", () => place),
    pick("closing", closings),
  ];
  const decoy = { file: site.file, ...(site.symbol && { symbol: site.symbol }) };
  const text = sentences.filter(Boolean).join(" ");
  const symptom = `${remark} ${noBlame}`;
  return { from, kind, after, text, decoy, ...(patch && { patch }), ...(kind === "misleading" && { symptom }) };
}
