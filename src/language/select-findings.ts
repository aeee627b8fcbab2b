import { compareText, groupBy } from "../collections.js";
import type { Finding } from "./finding.js";

const MAX_PER_KIND = 10;
const MAX_EVIDENCE = 240;

/**
 * The findings to report, by file and line: the first of each kind on a line, with its evidence as one printable line.
 * Each kind has its own limit, so that many findings of one kind can't push out the others.
 */
export function selectFindings(findings: Finding[]): Finding[] {
  const order = (a: Finding, b: Finding): number =>
    compareText(a.file, b.file) || a.line - b.line || compareText(a.kind, b.kind);
  const distinct = [...groupBy(findings, ({ kind, file, line }) => `${kind}\0${file}\0${line}`).values()]
    .flatMap((same) => same.slice(0, 1))
    .sort(order);
  return [...groupBy(distinct, ({ kind }) => kind).values()]
    .flatMap((ofKind) => ofKind.slice(0, MAX_PER_KIND))
    .sort(order)
    .map((finding) => ({ ...finding, evidence: oneLine(finding.evidence) }));
}

function oneLine(text: string): string {
  const plain = text
    .slice(0, 5 * MAX_EVIDENCE)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  const cut = plain.length > MAX_EVIDENCE ? `${plain.slice(0, MAX_EVIDENCE - 1)}…` : plain;
  return cut.replace(/\p{Cs}/gu, "\uFFFD");
}
