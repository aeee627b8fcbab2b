// A reporter for node:test, in a process that runs one test file. It is also loaded before that file, with --require,
// since a file that fails to load or holds no test never starts a reporter.
const { send, describe } = require("./channel.cjs");

const file = process.env.TRAP_TEST_FILE;
const LATE_ERROR = /asynchronous activity after the test ended/;
let isReporting = false;

send({ event: "cause", file, message: "its process ended early" });
process.on("uncaughtExceptionMonitor", (error) => send({ event: "cause", file, message: describe(error) }));
process.on("beforeExit", () => isReporting || send({ event: "file", file }));

module.exports = async function* report(events) {
  isReporting = true;
  /** @type {string[]} */
  const around = [];
  for await (const { type, data } of events) {
    if (type === "test:start") around[data.nesting] = String(data.name);
    if (type === "test:pass" || type === "test:fail") reportTest(around.slice(0, data.nesting), data, type);
    if (type === "test:diagnostic" && LATE_ERROR.test(data.message))
      send({ event: "error", file, message: describe(data.message) });
  }
  send({ event: "file", file });
  yield "";
};

/**
 * A suite is reported only if it has an error of its own, such as that of a hook.
 * @param {string[]} around The names of the suites and tests around this one.
 * @param {"test:pass" | "test:fail"} type
 */
function reportTest(around, { name, skip, todo, details }, type) {
  const error = type === "test:fail" ? (details?.error ?? "it failed") : undefined;
  if (details?.type === "suite" && (!error || error.failureType === "subtestsFailed")) return;
  const isMarked = (mark) => mark !== undefined && mark !== false;
  const outcome = isMarked(todo) || (isMarked(skip) && !error) ? "skipped" : error ? "failed" : "passed";
  const message = error && describe(error.cause ?? error);
  // The failure of a hook at the top level is reported as that of a test with the file's name.
  if (error && (name === file || name === "<root>")) send({ event: "error", file, message });
  else send({ event: "test", file, names: [...around, String(name)], outcome, message });
}
