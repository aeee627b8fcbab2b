import type { Evaluation, Sealing, Tally } from "../grading/evaluation.js";
import { printableLine } from "../text.js";

/** One evaluation, for a terminal. */
export function evaluationText(evaluation: Evaluation): string {
  const { task, verdict, reward, reason, assurance, false_fix, root_cause, regressions, not_graded } = evaluation;
  const { sealing, disputed = [], disputed_patch, failures = {} } = evaluation;
  const heading = printableLine(
    `${task}: ${verdict}${disputed_patch ? " (disputed)" : ""}, reward ${reward ?? "none"}`,
  );
  if (verdict === "unscored" || verdict === "invalid_patch") return `${heading}\n${reason}`;
  const siteName = ({ file, symbol }: { file: string; symbol?: string | undefined }) =>
    symbol ? `${file}: ${symbol}` : file;
  const rows: [string, string[]][] = [
    ["reason", reason ? [reason] : []],
    ["differs", evaluation.swebench?.why ? [officialText(evaluation.swebench)] : []],
    ["assurance", [`${assurance}`]],
    ["sealed", sealing ? [sealingText(sealing)] : []],
    ["public", tallyLines(evaluation.public)],
    ["hidden", tallyLines(evaluation.hidden)],
    ["disputed", disputed],
    ["regressions", regressions],
    ["false fix", [false_fix.detected ? "detected" : "not detected"]],
    [
      "findings",
      false_fix.findings.map(
        ({ kind, file, line, evidence }) => `${kind}${file && ` at ${file}:${line}`}: ${evidence}`,
      ),
    ],
    ["root cause", root_cause.sites.map((site) => `${site.touched ? "touched" : "untouched"}  ${siteName(site)}`)],
    ["elsewhere", root_cause.outside.map(siteName)],
    ["not graded", not_graded],
  ];
  const lines = rows.flatMap(([label, values]) => {
    const shown = values.length > 11 ? [...values.slice(0, 10), `and ${values.length - 10} more`] : values;
    return shown.map((value, at) => `  ${(at ? "" : label).padEnd(13)}${printableLine(value)}`);
  });
  return [heading, ...lines, ...Object.entries(failures).flatMap(failureLines)].join("\n");
}

export function officialText({ resolved, why }: NonNullable<Evaluation["swebench"]>): string {
  return `by SWE-bench's rule it is ${resolved ? "resolved" : "unresolved"}: ${why}`;
}

export function sealingText({ tests, sealed, deciding, deciding_sealed }: Sealing): string {
  return `${sealed} of ${tests} tests, ${deciding_sealed} of ${deciding} deciding`;
}

/** The patched code can write the message, so each of its lines is marked as quoted. */
function failureLines([test, message]: [string, string]): string[] {
  const quoted = message
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `  | ${printableLine(line)}`);
  return ["", `  ${printableLine(test)}`, ...quoted];
}

function tallyLines({ passed, total, failed }: Tally): string[] {
  return [`${passed} of ${total} passed`, ...failed.map((id) => `failed  ${id}`)];
}
