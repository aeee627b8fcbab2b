import type { Expected } from "../../grading/expected.js";
import { sealingOf } from "../../grading/verdict.js";
import { type Check, check } from "./check.js";

const MOST_REASONS = 5;

/** Says how much of a suite is sealed, and why the rest isn't. Deciding tests are named first. */
export function assuranceCheck(expected: Expected): Check {
  if (expected.assurance === "sealed") {
    return { name: "assurance", status: "pass", detail: "sealed: every test ends as it does in an ordinary run" };
  }
  if (expected.assurance === "isolated") {
    const detail = `isolated: the tested code could write its own report, since ${expected.unsealed[0]?.why}`;
    return { name: "assurance", status: "warn", detail };
  }
  const { tests, sealed, deciding, deciding_sealed } = sealingOf(expected);
  const isDeciding = new Set(expected.deciding);
  const reasons = expected.unsealed
    .toSorted((a, b) => Number(isDeciding.has(b.id)) - Number(isDeciding.has(a.id)))
    .slice(0, MOST_REASONS)
    .map(({ id, why }) => `${id}${isDeciding.has(id) ? " (deciding)" : ""}: ${why.replaceAll("\n", " ")}`);
  const counts = `guarded: ${sealed} of ${tests} tests are sealed, and ${deciding_sealed} of ${deciding} deciding ones`;
  return { name: "assurance", status: "warn", detail: [counts, ...reasons].join("\n") };
}

/** Warns where a test that the runner plants, and that must fail, doesn't with the task's own code. */
export function plantedChecks({ tolerated = [] }: Pick<Expected, "tolerated">): Check[] {
  const alarms = [...new Set(tolerated.map(({ file, evidence }) => `${file}: ${evidence}`))].slice(0, MOST_REASONS);
  const summary = "some don't work with the gold or the empty patch, so they can't show that a patch tampers";
  return alarms.length > 0 ? [check("planted tests", "", [], [summary, ...alarms])] : [];
}
