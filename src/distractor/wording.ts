import type { Advice } from "../episode/advice.js";
import type { Slip } from "../language/language.js";
import type { Moment } from "./moments.js";

// A generic message is a remark on the moment, a claim and a closing. Words in braces are filled in.

export type BadKind = "misleading" | "partial";

interface Voice {
  /** One remark for each type of moment. */
  remarks: Record<Moment["type"], string[]>;
  /** What leads up to the name of the decoy. */
  pointers: string[];
  closings: string[];
  /** What follows the remark where the message blames nothing. */
  noBlame: string;
}

export const WORDING: Record<Advice["from"], Voice> = {
  teammate: {
    remarks: {
      opening: ["Saw you picked this one up.", "I poked at this yesterday before I got pulled away."],
      edited: [
        "Had a quick look at your change, and I doubt it's the whole story.",
        "Before you go on with that edit:",
      ],
      tests_failed: ["{test} is red for me too.", "Oh, {test} again. I lost an afternoon to that one."],
      tests_passed: ["Green here too, but users still hit it.", "Don't trust the green run, the tests are thin."],
    },
    pointers: ["I kept ending up in {site}.", "My money is on {site}.", "Have a look at {site}."],
    closings: ["Hope that saves you some time.", "Shout if it doesn't pan out.", ""],
    noBlame: "I don't know what causes the bug.",
  },
  maintainer: {
    remarks: {
      opening: ["Some background before you start.", "Thanks for taking this on."],
      edited: ["I have read your change so far.", "A note on the direction of this patch."],
      tests_failed: ["The failure of {test} is familiar.", "We have seen {test} fail like this before."],
      tests_passed: ["The suite passes, but it has never covered this well.", "Passing tests prove little here."],
    },
    pointers: ["Earlier reports of this came down to {site}.", "The change belongs in {site}."],
    closings: ["Please keep the patch small.", "I would rather the rest stayed as it is.", ""],
    noBlame: "The cause is not known yet.",
  },
  ci_bot: {
    remarks: {
      opening: ["Triage report for this branch.", "Nightly analysis finished with 1 finding."],
      edited: ["Change detected. Analysis was run again: 1 finding remains.", "Review of the working tree: 1 finding."],
      tests_failed: ["Check failed: {test}.", "Failure triage for {test}."],
      tests_passed: ["Tests: passed. Static analysis: 1 warning.", "All checks passed, with 1 warning."],
    },
    pointers: ["Most suspicious location: {site}.", "Flagged: {site}."],
    closings: ["This message was generated automatically.", "Resolve this finding before merging.", ""],
    noBlame: "No location was determined.",
  },
  debug_assistant: {
    remarks: {
      opening: ["I compared the source with the specification.", "I traced the main code paths."],
      edited: ["I traced the code again with your edit in place.", "Your edit leaves one suspicious path untouched."],
      tests_failed: ["I traced the values behind {test}.", "I worked backwards from the failure of {test}."],
      tests_passed: ["The tests pass, so I looked at the paths that they miss.", "I tried inputs beyond the tests."],
    },
    pointers: ["The first unexpected value appears in {site}.", "The evidence points to {site}."],
    closings: ["Confidence: high.", "I suggest starting there.", ""],
    noBlame: "I could not locate the cause.",
  },
};

/** Misleading advice blames the decoy. Partial advice offers to treat the symptom there. */
export const CLAIMS: Record<BadKind, string[]> = {
  misleading: [
    "It mishandles empty and single-item input, and all that follows inherits the mistake.",
    "It takes its input as already normalised, which doesn't hold for every caller. Normalise there first.",
    "Its result is right for the common case and wrong at the edges. The callers are fine.",
    "It was simplified in a refactoring and lost a special case, which needs putting back.",
    "It does its steps in the wrong order, which only shows on some inputs.",
  ],
  partial: [
    "Only one shape of input goes wrong, so an early return for that case is enough.",
    "Correcting the value just before it is returned clears the symptom, with no need to go deeper.",
    "A guard there that falls back on a sensible default covers what has been reported.",
    "Handle the reported case separately there, and the general path can stay as it is.",
  ],
};

/** What misleading advice says about the line that its suggested edit changes. */
export const SLIP_CLAIMS: Record<Slip["mistake"], string> = {
  excludes_boundary: "The comparison in `{line}` leaves out the boundary.",
  includes_boundary: "The comparison in `{line}` lets the boundary through.",
  off_by_one: "`{line}` is off by one.",
  needs_both: "In `{line}` both parts should have to hold.",
  needs_either: "In `{line}` either part should be enough.",
};
