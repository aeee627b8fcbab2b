import { stripVTControlCharacters } from "node:util";
import { XMLParser } from "fast-xml-parser";
import { type FinalResults, Parser, type Result } from "tap-parser";
import { z } from "zod";
import type { TestResult } from "../results.js";

export interface ReportedTests {
  tests: { id: string; outcome: TestResult["outcome"]; message: string | undefined }[];
  /** What shows that the report is not whole. */
  unfinished?: string | undefined;
}

const LONGEST_MESSAGE = 800;

/** An element's children by their name, and its attributes by theirs after an @. */
type Element = { [name: `@${string}`]: string | undefined } & { [name in Child]?: Element[] };
type Child = "testsuites" | "testsuite" | "testcase" | "failure" | "error" | "skipped";

const xml = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  textNodeName: "@text",
  alwaysCreateTextNode: true,
  parseTagValue: false,
  htmlEntities: true,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
});

/** A test's id is its class name and its name, with `::` between them. */
export function readJunit(text: string): ReportedTests {
  const casesIn = ({ testsuites = [], testsuite = [], testcase = [] }: Element): Element[] => [
    ...testcase,
    ...[...testsuites, ...testsuite].flatMap(casesIn),
  ];
  const tests = (text.trim() ? casesIn(xml.parse(text, true)) : []).map((test) => {
    const [failure] = [...(test.failure ?? []), ...(test.error ?? [])];
    const cause = failure ?? test.skipped?.[0];
    return {
      id: [test["@classname"], test["@name"]].filter(Boolean).join("::"),
      outcome: failure ? "failed" : cause ? "skipped" : "passed",
      message: (cause?.["@message"] || cause?.["@text"])?.slice(0, LONGEST_MESSAGE),
    } as const;
  });
  return { tests };
}

/** A test's id is its description, after those of the subtests around it. One with no description has its number. */
export function readTap(text: string): ReportedTests {
  const events = Parser.parse(text, { flat: true }) as [string, unknown][];
  const results = events.flatMap(([type, data]) => (type === "assert" ? [data as Result] : []));
  const tests = results.map(({ ok, skip, todo, name, id, diag }) => {
    const reason = [skip, todo, diag?.message, diag?.error].find((each) => typeof each === "string");
    return {
      id: name || String(id),
      outcome: todo || (ok && skip) ? "skipped" : ok ? "passed" : "failed",
      message: reason?.slice(0, LONGEST_MESSAGE),
    } as const;
  });
  const [, { bailout, plan, count }] = events.find(([type]) => type === "complete") as [string, FinalResults];
  const isWhole = plan.start !== null && plan.end !== null && count === plan.end - plan.start + 1;
  return { tests, unfinished: bailout ? "it bailed out" : isWhole ? undefined : "its tests don't match its plan" };
}

/** Jest's own output. Each test file is one test, whose id is what follows PASS or FAIL, without the time that it took. */
export function readJestLog(text: string): ReportedTests {
  const lines = stripVTControlCharacters(text).matchAll(/^(PASS|FAIL) (.+?)(?: \([\d.]+ ?m?s\))?\r?$/gm);
  return {
    tests: [...lines].map(([, word, id = ""]) => ({
      id,
      outcome: word === "PASS" ? "passed" : "failed",
      message: undefined,
    })),
  };
}

const mochaTests = z.array(
  z.object({ fullTitle: z.string(), err: z.object({ message: z.string().catch("") }).optional() }),
);
const mochaReport = z.object({ passes: mochaTests, failures: mochaTests, pending: mochaTests.default([]) });

/** The documents that Mocha's reporter `json` prints, among any other output. A test's id is its full title. */
export function readMochaJson(text: string): ReportedTests {
  const tests = (text.match(/\{\n {2}"stats": \{.*?\n\}/gs) ?? []).flatMap((document) => {
    const { passes: passed, failures: failed, pending: skipped } = mochaReport.parse(JSON.parse(document));
    return Object.entries({ passed, failed, skipped }).flatMap(([outcome, each]) =>
      each.map(({ fullTitle, err }) => ({
        id: fullTitle,
        outcome: outcome as TestResult["outcome"],
        message: err?.message.slice(0, LONGEST_MESSAGE),
      })),
    );
  });
  return { tests };
}
