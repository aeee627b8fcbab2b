import type { GradingScope } from "../../grading/scope.js";
import type { Environment } from "../../sandbox/environment.js";
import { findQuotes } from "../leak/quotes.js";
import { type Scan, scanForLeaks } from "../leak/scan.js";
import { type Check, check, counted } from "./check.js";

const MOST_QUOTES = 10;

export async function quotesCheck(scope: GradingScope): Promise<Check> {
  const quotes = (await findQuotes(scope)).slice(0, MOST_QUOTES);
  const faults = quotes.map(({ document, line }) => `${document} quotes the fix: ${line}`);
  return check("quotes", "the spec, the issue and the advice quote no line of the fix", faults);
}

export async function leakCheck(environment: Environment, scope: GradingScope): Promise<Check> {
  const { files, hits, unsearched } = await scanForLeaks(environment, scope);
  return check(
    "leaks",
    `neither the fix nor a hidden test is in the ${counted(files, "file")} searched`,
    hits.filter(({ certain }) => certain).map(describe),
    [...hits.filter(({ certain }) => !certain).map(describe), ...unsearched.map((note) => `not searched: ${note}`)],
  );
}

function describe({ path, kind, where, form }: Scan["hits"][number]): string {
  const secret = kind === "fix" ? `the fix to ${path}` : `the hidden ${path}`;
  const compiled = `${secret}, compiled`;
  const what = { copy: secret, lines: `the new lines of ${secret}`, bytecode: compiled, built: compiled }[form];
  return `${where.replace(/^\/workspace\//, "repo/")} holds ${what}`;
}
