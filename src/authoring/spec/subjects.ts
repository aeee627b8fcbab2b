import { compareText, groupBy } from "../../collections.js";
import { hashOf } from "../../language/hash.js";
import type { Entry, Manual } from "./manual.js";
import { isReferenceOf, type Usage } from "./usage.js";
import { lastName, ownerOf } from "./words.js";

const MOST_SUBJECTS = 10;
/** A faulty function that the tests call is named as one of at least so many. */
const LEAST_AROUND_FAULT = 4;

/** The documented definitions that the most tests name. Where none is documented, the public ones stand in. */
export function subjectsOf(manual: Manual, usages: readonly Usage[]): Entry[] {
  const named = usages.flatMap(({ entries }) => [
    ...new Set(entries.flatMap((entry) => subjectFor(manual, entry) ?? [])),
  ]);
  const publicOnes = usages.flatMap(({ entries }) => entries.filter(({ isPublic }) => isPublic));
  const ranked = [...groupBy(named.length > 0 ? named : publicOnes, (entry) => entry)]
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || compareText(a.symbol, b.symbol))
    .map(([entry]) => entry);
  const behaving = ranked.filter((entry) => entry.kind !== "variable" || hasReference(manual, entry));
  return (behaving.length > 0 ? behaving : ranked).slice(0, MOST_SUBJECTS);
}

/** Documented functions to name beside a faulty one, so that it isn't the only suspect. The nearest come first. */
export function neighboursOfFault(
  manual: Manual,
  subjects: readonly Entry[],
  sites: readonly { file: string; symbol?: string | undefined }[],
): Entry[] {
  const functions = subjects.filter(({ kind }) => kind === "function");
  const faulty = functions.find(({ file, symbol }) =>
    sites.some((site) => site.file === file && `${site.symbol}.`.startsWith(`${symbol}.`)),
  );
  if (!faulty) return [];
  const distance = ({ file, symbol }: Entry) =>
    Number(file !== faulty.file) * 2 + Number(ownerOf(symbol) !== ownerOf(faulty.symbol));
  // A hash breaks ties, so that the fault's place among them in the source tells nothing.
  const order = ({ symbol }: Entry) => hashOf([faulty.symbol, symbol]);
  return [...manual.entries.values()]
    .flat()
    .filter((entry) => entry.kind === "function" && subjectFor(manual, entry) === entry && !subjects.includes(entry))
    .sort((a, b) => distance(a) - distance(b) || order(a) - order(b))
    .slice(0, Math.max(0, LEAST_AROUND_FAULT - functions.length));
}

/** A special method, or one that the docs pass over, is spoken of as its class. */
function subjectFor(manual: Manual, entry: Entry): Entry | undefined {
  if (entry.isDocumented && !/\.__\w+__$/.test(entry.symbol)) return entry;
  const owner = ownerOf(entry.symbol);
  return manual.entries
    .get(lastName(owner))
    ?.find((each) => each.symbol === owner && each.file === entry.file && each.isDocumented);
}

function hasReference(manual: Manual, { symbol }: Entry): boolean {
  return manual.passages.some((passage) => isReferenceOf(passage, symbol));
}
