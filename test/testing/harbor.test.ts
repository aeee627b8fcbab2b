import { expect, it } from "vitest";
import type { Reply } from "../../src/sandbox/sandbox.js";
import { readRewards } from "../../src/testing/harbor/rewards.js";
import { failuresOf, isGreen, passesOf } from "../../src/testing/tally.js";

function runWith(files: Record<string, string>, limit: Reply["limit"] = null) {
  const data = Object.entries(files).map(([name, text]) => `${name}\0written\0${text}\0`);
  return readRewards({ exitCode: 0, limit, output: "", data: Buffer.from(data.join("")) } as Reply);
}

it.each(["1", " 1.0\r\n", "1e0"])("takes %j for a pass", (text) => {
  expect(passesOf(runWith({ "reward.txt": text }))).toEqual([["reward.txt", 0]]);
});

it.each(["0", "0.99", "2", "", "0x1", "1 1", "true"])("takes %j for none", (text) => {
  expect(isGreen(runWith({ "reward.txt": text }))).toBe(false);
});

it("needs each key of reward.json, or only `reward` where there is one", () => {
  expect(failuresOf(runWith({ "reward.json": '{"right": 1, "fast": 0}' }))).toEqual(["reward.json::fast"]);
  expect(isGreen(runWith({ "reward.json": '{"reward": 1, "tests": 12}' }))).toBe(true);
  expect(runWith({ "reward.json": '{"reward": "1"}' }).problem).toContain("reward.json holds no reward");
});

it("pays nothing for no reward, nor for one that was written before the time ran out", () => {
  expect(runWith({}).problem).toContain("wrote no reward");
  expect(runWith({ "reward.txt": "1" }, "time").problem).toContain("time limit");
});
