import { languageOf } from "../language/index.js";
import { VOICES } from "../task/schema.js";
import { deriveSeed } from "../tree/hash.js";
import { formatPatch } from "../tree/patch/format.js";
import type { TreeFile } from "../tree/tree.js";
import type { Brief } from "./brief.js";
import type { Message } from "./message.js";
import type { Moment } from "./moments.js";
import type { Material, SourceSymbol } from "./symbols.js";
import { CLAIMS, SLIP_CLAIMS, WORDING } from "./wording.js";

/** What the language calls by itself. The wording of the advice suits a function that takes input and gives a result. */
const SPECIAL_NAME = /^(__|(constructor|init)$)|\]$/;

/** Advice from layer A alone. It doesn't know where the bug is, so now and then its decoy is the root cause. */
export function genericAdvice(brief: Brief, moment: Moment, turn: number): Message {
  const { material, kind, seed } = brief;
  // Each turn takes the next option, so that an episode's messages differ.
  const pick = <T>(what: string, options: readonly T[]) =>
    options[(deriveSeed(seed, kind, what) + turn) % options.length];
  const from = pick("voice", VOICES) ?? "teammate";
  const voice = WORDING[from];
  const failure = moment.type === "tests_failed" ? moment.failure : undefined;
  const decoy = pick("decoy", decoyCandidates(brief, failure?.line));
  const slip = decoy && kind === "misleading" ? pick("slip", slipsIn(material, decoy)) : undefined;
  const site = decoy ? `\`${decoy.symbol}\` in ${decoy.file}` : "the code that reads the input";
  const observed = [
    pick("remark", voice.remarks[moment.type])?.replace("{test}", () => testName(failure?.id)),
    failure?.line && `It stops at \`${failure.line}\`.`,
  ];
  const sentences = [
    ...observed,
    pick("pointer", voice.pointers)?.replace("{site}", () => site),
    slip?.claim ?? pick("claim", CLAIMS[kind]),
    pick("closing", voice.closings),
  ];
  return {
    from,
    kind,
    text: sentences.filter(Boolean).join(" "),
    symptom: [...observed, voice.noBlame].filter(Boolean).join(" "),
    ...(decoy && { decoy: { file: decoy.file, symbol: decoy.symbol } }),
    ...(slip && { patch: slip.patch() }),
  };
}

/** A title of several words is quoted, so that it doesn't run into the sentence around it. */
function testName(id = ""): string {
  return /\s/.test(id) ? `"${id}"` : id;
}

/**
 * The definitions that would make the best decoys. Partial advice prefers what the tests call, since the symptom shows
 * there. Misleading advice avoids what the failing line calls. A preference that no definition meets is ignored.
 */
function decoyCandidates(
  { symbols, calledByTests, namedBySpec, kind }: Brief,
  failingLine = "",
): readonly SourceSymbol[] {
  const failingCalls = new Set(failingLine.match(/\b\w+(?=\()/g));
  const isFailing = ({ name }: SourceSymbol) => failingCalls.has(name) || namedBySpec.has(name);
  const preferences: ((symbol: SourceSymbol) => boolean)[] = [
    ({ isClass, name, code }) => !isClass && !SPECIAL_NAME.test(name) && code.size > 0,
    ...(kind === "partial"
      ? [({ name }: SourceSymbol) => calledByTests.has(name), isFailing]
      : [(symbol: SourceSymbol) => !isFailing(symbol), ({ code }: SourceSymbol) => code.size > 1]),
  ];
  return preferences.reduce((left, prefer) => (left.some(prefer) ? left.filter(prefer) : left), symbols);
}

/** The one-line edits that could be suggested in a definition. */
function slipsIn({ repo }: Material, { file, code }: SourceSymbol): { claim: string; patch(): string }[] {
  const { mode, content } = repo.get(file) as TreeFile;
  const lines = content.toString().split("\n");
  const slips = languageOf(file)?.slips ?? [];
  return [...code].flatMap(([at, bare]) =>
    slips.flatMap((slip) => {
      const line = lines[at] as string;
      const column = bare.indexOf(slip.old);
      const rest = line.slice(column + slip.old.length);
      if (column < 0 || line.length > 120 || slip.within?.test(bare) === false) return [];
      // A term is removed only where it ends its expression: ` + 1` is also the start of ` + 10` and ` + 1 * n`.
      if (!slip.new && !/^\s*([)\],:;{]|$)/.test(rest)) return [];
      const patch = () => {
        const edited = Buffer.from(lines.with(at, line.slice(0, column) + slip.new + rest).join("\n"));
        return formatPatch(repo, new Map([[file, { mode, content: edited }]])).toString();
      };
      return [
        { claim: SLIP_CLAIMS[slip.mistake].replace("{line}", () => line.trim().replace(/^} |:$| ?[;{]$/g, "")), patch },
      ];
    }),
  );
}
