import { TaskError } from "../../errors.js";
import type { Instance } from "./instances.js";
import type { Changed, Setup } from "./setup.js";

const TEST_SECTION = /^(.*)^: '>>>>> Start Test Output'\n(.*?)\n: '>>>>> End Test Output'/ms;
const HERE_DOCUMENT = /<<'(\w+)'\n.*?^\1$/gms;
/** Lines that only start the script, report on the tree, or put the tests in place. Grading does that itself. */
const HOUSEKEEPING = /^(#|$|set -|cd \/testbed$|git |rm -f |if ! git diff )/;
const ACTIVATION = /^(source|export) /;
/** The image has the dependencies, and there is no network to look for newer ones. */
const INSTALL = /(^|; )(npm|yarn) (install|run install-all)\b[^;\n]*(; |$)/gm;

const JEST_PARSERS = ["carbon", "grommet", "react_pdf", "prettier", "scratch_gui"].map((name) => `parse_log_${name}`);
/** What decides which tests run, and how they are reported. */
const CONFIGURATION = ["**/jest.config.*", "**/.mocharc*", "**/mocha.opts", "**/__mocks__/**", "**/__snapshots__/**"];

/** How an instance of version 5 is tested by its own script, with the results read from the log. */
export function scriptSetup(instance: Instance, changed: Changed): Setup {
  const { eval_script, eval_type, log_parser, repo } = instance;
  if (!eval_script) throw new TaskError(`${repo} is not a project that is known, and its ids are not pytest's`);
  if (eval_type === "fail_only") {
    throw new TaskError("its log names only the tests that fail (fail_only), and every test needs a reported pass");
  }
  const [, before, tests] = TEST_SECTION.exec(eval_script.replace(HERE_DOCUMENT, "")) ?? [];
  if (before === undefined || tests === undefined) throw new TaskError("its eval_script marks no test output");
  const format = formatOf(log_parser ?? "", tests);
  if (!format) throw new TaskError(`its log is read by ${log_parser}, a format that is not supported`);

  const steps = before.split("\n").filter((line) => !HOUSEKEEPING.test(line));
  const activate = steps.filter((line) => ACTIVATION.test(line)).join("\n");
  const command = [...steps.filter((line) => !ACTIVATION.test(line)), tests].join("\n").replace(INSTALL, "$1");
  const frozen = [...CONFIGURATION, ...(changed.fix.includes("package.json") ? [] : ["package.json"])];
  return {
    workspace: { activate: activate || undefined },
    tests: { runner: "command", command: command.trim(), report: { format }, hidden: [...changed.tests], frozen },
  };
}

function formatOf(parser: string, command: string): "jest-log" | "mocha-json" | undefined {
  if (JEST_PARSERS.includes(parser) || (parser === "parse_log_lighthouse" && /\bjest\b/.test(command)))
    return "jest-log";
  const readsMocha = parser === "parse_log_prismjs" || parser === "parse_log_lighthouse";
  return readsMocha && command.includes("--reporter json") ? "mocha-json" : undefined;
}
