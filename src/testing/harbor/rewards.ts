import { z } from "zod";
import type { Reply } from "../../sandbox/sandbox.js";
import { addResult, emptyRun, endedAtLimit, errorLine, type SuiteRun } from "../results.js";

/** A reward by its id: `reward.txt`, or `reward.json::` and its key. */
type Rewards = Map<string, number>;

const rewardsSchema = z.record(z.string(), z.union([z.number(), z.boolean().transform(Number)]));
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Each reward is a test, which passes if it is exactly 1. */
export function readRewards(reply: Reply): SuiteRun {
  const run = { ...emptyRun(), output: reply.output.slice(-3000) };
  const { rewards, fault } = rewardsIn(reply.data);
  for (const [id, value] of rewards) {
    const message = value === 1 ? undefined : `the reward is ${value}: ${errorLine(reply.output)}`;
    addResult(run, id, { outcome: value === 1 ? "passed" : "failed", skippedSubtests: 0 }, message);
  }
  const cause = fault ?? (rewards.size === 0 ? "wrote no reward" : undefined);
  const ending = `the verifier ended with exit code ${reply.exitCode}`;
  run.unfinished = endedAtLimit(reply) ?? (cause && `${ending}, and ${cause}: ${errorLine(reply.output)}`);
  run.problem = run.unfinished;
  return run;
}

/** The rewards between 0 and 1 in a run. */
export function fractionsIn({ messages }: SuiteRun): string[] {
  return [...messages].flatMap(([id, message]) => {
    const value = Number(/^the reward is (\S+):/.exec(message)?.[1]);
    return value > 0 && value < 1 ? [`${id} is ${value}`] : [];
  });
}

/** Reads what images/harbor/runner/verify.sh has sent. */
function rewardsIn(data: Buffer): { rewards: Rewards; fault: string | undefined } {
  const rewards: Rewards = new Map();
  let fault: string | undefined;
  for (const [, name = "", state, text = ""] of data.toString().matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)) {
    const found = name === "reward.json" ? fromJson(text) : fromText(text);
    if (state !== "written") fault = `${name} is not a file that it could write`;
    else if (!found) fault = `${name} holds no reward (${JSON.stringify(text.slice(0, 40))})`;
    else for (const [key, value] of found) rewards.set(name + key, value);
  }
  return { rewards, fault };
}

function fromText(text: string): [string, number][] | undefined {
  return DECIMAL.test(text.trim()) ? [["", Number(text)]] : undefined;
}

/** Beside a key `reward`, the others are taken for figures about it, such as a count of tests. */
function fromJson(text: string): [string, number][] | undefined {
  try {
    const all = Object.entries(rewardsSchema.parse(JSON.parse(text)));
    const main = all.filter(([key]) => key === "reward");
    return (main.length > 0 ? main : all).map(([key, value]) => [`::${key}`, value]);
  } catch {
    return undefined;
  }
}
