import { expect, test } from "vitest";
import { heading, open, page, reportUrl, texts, useChromium } from "../report/browser.js";
import { played, writeRun } from "../report/runs.js";

useChromium();

test("a report of 500 tasks shows a hundred rows at a time, and every task and episode can be reached", async () => {
  const solving = (name: string, count: number) =>
    played(name, Array.from({ length: 500 }, (_, at) => (at < count ? "R" : "f")).join(" "));
  const url = await reportUrl(writeRun([...solving("a", 300), ...solving("b", 270)]).dir);
  await open(url, "");
  expect(await texts(".conclusion h2")).toEqual(["a leads b by 6 points, which is beyond the noise."]);

  await open(url, "view=tasks&order=agents+differ");
  const tasks = await texts(".grid th a");
  expect(tasks).toEqual(expect.objectContaining({ length: 100, 0: "t270", 29: "t299" }));
  for (const next of [2, 3, 4, 5]) {
    await page.keyboard.press("j");
    await page.getByText(`Page ${next} of 5`).waitFor();
    tasks.push(...(await texts(".grid th a")));
  }
  expect(new Set(tasks).size).toBe(500);

  await open(url, "view=episodes&page=10");
  await heading("1,000 episodes");
  await page.locator(".episodes a").last().click();
  await heading("Timeline");
  expect(await page.title()).toContain("t99 · b");
});
