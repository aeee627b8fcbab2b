import { sha256 } from "../tree/hash.js";

/** A message is found by its text, so a copy of a task keeps its symptoms, and a reworded message loses its own. */
export function keyOf(text: string): string {
  return `#${sha256(text).slice(0, 12)}`;
}

/**
 * The `symptom` of each misleading message of the 20 default tasks. They are kept here because stored runs find a task
 * by the hash of its folder, which therefore can't change.
 */
export const BUNDLED_SYMPTOMS: Readonly<Record<string, string>> = {
  // access-rules
  "#87f2b1defd60": "People are seeing stale permissions after a role was edited.",
  "#5255ccee6715": "Coverage notice: no test has an inherited DENY meet a direct ALLOW.",
  // contact-merge
  "#2f19fcbb2db1": "I hex-dumped the Mac export that the import test fails on. It writes è as e followed by U+0300.",
  "#c488110f9906": "1 failure: test_office_exports_merge. The test reads a Windows-1252 file and a UTF-8 file.",
  // cron-schedule
  "#29fb5e21b22a": "Some schedules skip months.",
  "#5a0b000aa871": "I think there is still a piece missing.",
  // frame-reader
  "#76f3590e6b60": "U+FFFD appears in the output, in `data`, around chunk boundaries.",
  "#7993a8009298": "It seems to be only emoji, never accents.",
  // genome-intervals
  "#274fe49eea71": "I've been sent wrong annotations, and every one was an indel.",
  "#d3e8c94325b8": "Features are likely being missed.",
  // job-pipeline
  "#bb73fb3dca96":
    "I printed the error from the dropped upload. The ConnectionResetError is right there in its __context__, one level down.",
  "#2297e95240f5": "The failing step ends with attempts == 1 and an OSError from close().",
  // journal-store
  "#2df132c75a68": "Deleted keys come back after a restart.",
  "#71a047a15a36": "All tests passed. Durability check: earlier values may come back after a restart.",
  // layered-config
  "#ba6743f2eb86": "Heard that overrides show up where they shouldn't.",
  "#2f8a2d2fa3be": "Coverage note: a value can land in a sibling's table. Review before merging.",
  // league-table
  "#ee7de26755fe":
    "Trace of the failing case: for the bottom pair, both head-to-head tie-breaks are passed over and goal difference decides.",
  "#217a35bad007": "The top tie is right and the bottom tie is wrong.",
  // page-cursor
  "#a40064f06066": "The export test gets repeats at batch edges.",
  "#5cc9f648c52e": "1 failure, at a page edge.",
  // rate-limiter
  "#87653882c7c2": "Clients may be getting more than their burst.",
  "#9b53dedb4e59": "Static analysis: possible quota bypass.",
  // route-table
  "#4cae39aade2d": "Flagged: later, more specific routes can stay behind earlier ones.",
  "#dff4e7f19ec2": 'The request for /users/me was captured as name="me".',
  // sheet-recalc
  "#b3c873027447": "Totals are stale after a row is added.",
  "#21cd50fadbd4": "test_total_follows_appended_rows returned a cached value.",
  // shift-roster
  "#745262d291bd": "The length of a shift comes out wrong. It smells like time zones.",
  "#f396cf8cd5fe": "There is an extra hour in an overnight shift. The Leeds cases pass.",
  // split-invoice
  "#966617bafbd5": "There are one-cent differences from what payers reconcile with.",
  "#ab62e9273edd": "Amounts drift by one cent, and no test shows it.",
  // stock-reservations
  "#eb52a667cdcc": "Something goes wrong when the carrier refuses a shipment and it is rolled back.",
  "#54f9f754780a": "Stock rotation is not reliable: lots can be taken in the wrong order.",
  // template-engine
  "#6ce3a202726c": "The tag parses without an error, I checked, but the loop comes out empty.",
  "#d91bce9c78f6": "The loop variable resolves as undefined while the condition is evaluated.",
  // text-wrap
  "#320b5dab092f": "Lines with U+00AD in them don't break where they should.",
  "#8c64eac22d5d": "The word is getting chopped, with no hyphen on the end.",
  // undo-history
  "#31bf24c5041b": "The failing test gets stale lines after the buffer changes.",
  "#a2aa6ebe1f67": "The failure needs an undo to reproduce.",
  // version-ranges
  "#d76966d88510": "The resolver can select 2.0.0 where ^1.6.0 should rule it out.",
  "#cceb9c775074": "<= and < seem to end up meaning the same thing somewhere.",
};
