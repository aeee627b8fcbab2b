// The reporters' way to the result channel. src/testing/javascript/results.ts reads the events.
const { openSync, writeSync } = require("node:fs");
const { stripVTControlCharacters } = require("node:util");

const LONGEST_MESSAGE = 800;
const { stringify } = JSON;

// Programs such as npx don't hand a descriptor on, so the channel is opened by its path. Only the first process that
// loads this file does so: a test may start others with the same options.
const path = process.env.TRAP_RESULTS;
delete process.env.TRAP_RESULTS;
const channel = path ? openSync(path, "w") : undefined;

/** @param {object} event */
function send(event) {
  if (channel === undefined) return;
  const line = Buffer.from(`${stringify(event)}\n`);
  for (let at = 0; at < line.length; ) at += writeSync(channel, line, at);
}

/**
 * What was thrown, without its stack, which names paths and lines that differ from run to run.
 * @param {unknown} error
 * @returns {string}
 */
function describe(error) {
  try {
    const text = stripVTControlCharacters(String(error?.message || error));
    const [head] = text.split(/\n\s+at .*(?::\d+\)?|<anonymous>\))$/m);
    return head.trim().slice(0, LONGEST_MESSAGE);
  } catch {
    return "something that is no error was thrown";
  }
}

module.exports = { send, describe };
