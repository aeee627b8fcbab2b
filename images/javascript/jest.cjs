// A reporter for Jest 26 and later.
const { send, describe } = require("./channel.cjs");

/** @type {Record<string, string>} */
const OUTCOMES = { passed: "passed", failed: "failed" };

module.exports = class Reporter {
  onTestResult({ path: file, context }, { testResults, testExecError, failureMessage }) {
    const { displayName } = context.config;
    const project = displayName?.name ?? displayName;
    for (const { ancestorTitles, title, status, failureMessages } of testResults) {
      const message = failureMessages?.length > 0 ? describe(failureMessages[0]) : undefined;
      const names = [...ancestorTitles, title].map(String);
      send({ event: "test", file, project, names, outcome: OUTCOMES[status] ?? "skipped", message });
    }
    const error = testExecError && describe(testExecError.message || testExecError.stack || failureMessage);
    if (testExecError && testResults.length > 0) send({ event: "error", file, message: error });
    send({ event: "file", file, error: testResults.length > 0 ? undefined : error });
  }

  onRunComplete() {
    send({ event: "finished" });
  }

  getLastError() {}
};
