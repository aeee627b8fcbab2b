// Pure comparisons of what a run stored with what comes out now.
import { isDeepStrictEqual } from "node:util";
import type { Evaluation } from "../grading/evaluation.js";
import { VERSION } from "../package.js";
import type { Summary } from "../report/summary.js";

/** A problem fails the check. A correction and a warning don't. */
export interface Remark {
  kind: "problem" | "correction" | "warning";
  text: string;
}

interface Difference {
  path: string;
  stored: unknown;
  now: unknown;
}

/** The fields that say what a patch earned. */
const SCORE = /^(verdict|reward|repaired)$/;
/** The fields that are copied from the run's other files, so that no version has cause to correct them. */
const COPIED = /^(task$|episode(?!\.(misled|backed_out|followed)\b))/;
/** The fields that change when another number of tests is sealed. */
const SEALED_SHARE = /^(sealing\.(deciding_)?sealed|assurance)$/;
/** The names of the fields, in an evaluation or a summary, that an earlier version may not have stored. */
const ADDED = new Set(["sealing", "disputed", "disputed_patch", "followed", "accept_disputed", "stop_reasons"]);
const MOST_OF_A_KIND = 5;

/** Whether `version` was released before `other`. What is no version number is before nothing. */
export function isBefore(version: string | undefined, other: string): version is string {
  const numbers = (text = "") => /^\d+\.\d+\.\d+/.exec(text)?.[0];
  return (numbers(version)?.localeCompare(numbers(other) ?? "", "en", { numeric: true }) ?? 0) < 0;
}

/** `version` is that of the program which made the run. */
export function compareEvaluations(stored: Evaluation, now: Evaluation, version: string | undefined): Remark[] {
  const earlier = isBefore(version, VERSION);
  const found = differences(comparable(stored), comparable(now), earlier);
  const sameVerdict = stored.verdict === now.verdict;
  if (!earlier) {
    const resealed = sameVerdict && stored.sealing && stored.sealing.sealed !== now.sealing?.sealed;
    const isWarning = ({ path }: Difference) =>
      SEALED_SHARE.test(path) && (path === "assurance" ? resealed : sameVerdict);
    return [
      ...remarks("problem", found.filter((each) => !isWarning(each)).map(mismatch)),
      ...remarks("warning", found.filter(isWarning).map(mismatch)),
    ];
  }
  const copied = found.filter(({ path }) => COPIED.test(path)).map(mismatch);
  if (!sameVerdict) {
    // Anyone can write an earlier version into run.json, so a verdict that doesn't hold always fails the check.
    const verdict = { path: "verdict", stored: stored.verdict, now: now.verdict };
    return remarks("problem", [correction(verdict, version), ...copied]);
  }
  const measures = found.filter(({ path }) => !SCORE.test(path) && !COPIED.test(path));
  const corrected = measures.filter(({ path, now }) => !(path === "assurance" && now === "sealed"));
  return [
    ...remarks("problem", [...found.filter(({ path }) => SCORE.test(path)).map(mismatch), ...copied]),
    ...remarks(
      "correction",
      corrected.map((each) => correction(each, version)),
    ),
  ];
}

/**
 * Names the first difference in summary.json. That of an earlier version must follow from the evaluations as they were
 * stored, and is corrected by them as they come out now.
 */
export function compareSummary(
  stored: unknown,
  from: { stored: Summary; now: Summary },
  version: string | undefined,
): Remark[] {
  const earlier = isBefore(version, VERSION);
  const [wrong] = differences(stored, earlier ? from.stored : from.now, earlier);
  if (wrong) return remarks("problem", [mismatch(wrong)]);
  if (!earlier) return [];
  const [changed] = differences(agentsByName(stored as Summary), agentsByName(from.now), true);
  return changed ? remarks("correction", [correction(changed, version)]) : [];
}

/** Each agent's own figures, by its name: a correction may change the agents' order and ranks. */
function agentsByName({ agents }: Summary): unknown {
  return {
    agents: Object.fromEntries(agents.map(({ agent, rank: _, tied_with: __, ...figures }) => [agent, figures])),
  };
}

/** Without the free text, which may quote an address or a time. The tallies name the tests that `failures` is about. */
function comparable({ reason: _, failures: __, ...evaluation }: Evaluation): unknown {
  const findings = evaluation.false_fix.findings.map(({ kind, file, line }) => `${kind} ${file}:${line}`);
  const swebench = evaluation.swebench && { resolved: evaluation.swebench.resolved };
  return { ...evaluation, swebench, false_fix: { ...evaluation.false_fix, findings } };
}

function differences(stored: unknown, now: unknown, earlier: boolean, path = ""): Difference[] {
  if (JSON.stringify(stored) === JSON.stringify(now) || isDeepStrictEqual(stored, now)) return [];
  const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
  if (!isObject(stored) || !isObject(now)) return [{ path, stored, now }];
  return Object.keys({ ...stored, ...now })
    .filter((key) => !(earlier && ADDED.has(key) && stored[key] === undefined))
    .flatMap((key) => differences(stored[key], now[key], earlier, path ? `${path}.${key}` : key));
}

function remarks(kind: Remark["kind"], texts: string[]): Remark[] {
  return texts.slice(0, MOST_OF_A_KIND).map((text) => ({ kind, text }));
}

function mismatch({ path, stored, now }: Difference): string {
  return `${path} is stored as ${shown(stored)}, and comes out as ${shown(now)}`;
}

function correction({ path, stored, now }: Difference, version: string): string {
  return `${path} is corrected: version ${version} stored ${shown(stored)}, and version ${VERSION} gives ${shown(now)}`;
}

function shown(value: unknown): string {
  return (JSON.stringify(value) ?? "nothing").slice(0, 100);
}
