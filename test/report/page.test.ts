import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { launchChromium } from "../../scripts/chromium.mjs";
import { reportRuns } from "../../src/report/write.js";
import { plannedEpisode } from "../../src/run/plan.js";
import { scratch } from "../support/scratch.js";
import { patchOf, treeOf } from "../support/tasks.js";
import { played, type Sketch, writeRun } from "./runs.js";

const markup = (place: string) => `</script><!--"'><img src=x onerror=alert(1)>é ${place}`;
const [AGENT, FILE] = [markup("agent"), "<img src=x onerror=alert(1)>é.py"];
const patch = patchOf(treeOf({ [FILE]: "def total():\n    return 1\n" }), {
  [FILE]: `def total():\n    return 2\n    # ${markup("code")}\n`,
}).toString();
const MARKED: Sketch = {
  task: "t0",
  agent: AGENT,
  mode: "misleading",
  verdict: "failed",
  patch,
  steps: [
    {
      action: { type: "run", command: markup("command") },
      said: markup("remark"),
      output: `${markup("output")}\u202e`,
      diff: patch,
      advice: [{ from: "maintainer", kind: "misleading", text: markup("advice") }],
    },
  ],
  record: { followed: [{ message: 0, step: 1 }], patch_fallbacks: [markup("fallback")] },
  evaluation: {
    reason: markup("reason"),
    public: { passed: 2, total: 2, failed: [] },
    hidden: { passed: 0, total: 1, failed: [markup("test")] },
    sealing: { tests: 3, sealed: 2, deciding: 1, deciding_sealed: 1 },
    disputed: [markup("disputed")],
    disputed_patch: true,
    failures: { [markup("failing")]: markup("assertion") },
    false_fix: {
      detected: true,
      findings: [{ kind: "hardcoded_input", file: FILE, line: 2, evidence: markup("evidence") }],
    },
    root_cause: { coverage: 1, sites: [{ file: FILE, symbol: "total", touched: true }], outside: [] },
  },
};
const MARKED_LINK = `episode=${plannedEpisode("t0", AGENT, "misleading", 1).id}`;

let browser: Browser;
let page: Page;
const urls = { whole: "", published: "" };
const troubles: string[] = [];

beforeAll(async () => {
  const { dir } = writeRun([
    MARKED,
    ...played(AGENT, "R R"),
    ...played("plain", "RRRf Rfu."),
    ...played("plain", "ffff Rfff", "misleading"),
    ...played("gold", `${"R".repeat(50)} ${"R".repeat(50)}`),
  ]);
  for (const kind of ["whole", "published"] as const) {
    const out = scratch();
    await reportRuns([dir], { out, publish: kind === "published" });
    urls[kind] = pathToFileURL(join(out, "report.html")).href;
  }
  browser = await launchChromium();
  page = await browser.newPage({ colorScheme: "light" });
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("request", (request) => void (/^(file|blob):/.test(request.url()) || troubles.push(request.url())));
});
afterEach(() => expect(troubles.splice(0)).toEqual([]));
afterAll(() => browser?.close());

async function open(hash: string, url = urls.whole): Promise<void> {
  await page.goto("about:blank");
  await page.goto(`${url}#${hash}`);
  await page.waitForSelector(".card");
}

const texts = (selector: string) => page.locator(selector).allTextContents();
const heading = (name: string) => page.getByRole("heading", { name, exact: true }).waitFor();

test("the leaderboard draws each interval to scale, and marks ties and controls", async () => {
  await open("");
  expect(await texts(".leaderboard td.rank")).toEqual(["1=", "1=", ""]);
  expect(await texts(".leaderboard tbody th")).toEqual([AGENT, "plain", "gold control"]);
  const [track, span] = await Promise.all(
    [".track", ".span"].map((part) => page.locator(`tr.control ${part}`).boundingBox()),
  );
  // Two tasks of two give 34.2% to 100%.
  expect((span?.width ?? 0) / (track?.width ?? 0)).toBeCloseTo(0.658, 2);
  expect(await page.getByRole("img", { name: "public 100%, hidden 0%" }).count()).toBe(1);
  expect(await page.getByRole("img", { name: /^misleading advice: -38 / }).count()).toBe(1);

  await page.getByLabel("Distractor").selectOption("misleading");
  await page.getByLabel("Bug").selectOption("covert");
  expect(await texts(".leaderboard tbody :is(.rank, th, td:nth-child(3))")).toEqual(["", "plain", "25.0%"]);
});

test("markup from agents and tasks is shown as text in every view", async () => {
  for (const hash of ["", "view=tasks", "view=episodes", MARKED_LINK]) {
    await open(hash);
    expect(await page.locator("main").textContent()).toContain(AGENT);
    expect(await page.locator("img").count()).toBe(0);
  }
  const shown = await page.locator("main").innerText();
  for (const place of ["code", "command", "remark", "advice", "reason", "test", "evidence"])
    expect(shown).toContain(markup(place));
  for (const place of ["disputed", "failing", "assertion", "fallback"]) expect(shown).toContain(markup(place));
  expect(shown).toContain(`${markup("output")}\\u202e`);
});

test("a disputed episode is counted, and its entry for review leads to what was sealed and followed", async () => {
  await open("");
  const column = (await texts(".leaderboard thead th")).indexOf("disputed") + 1;
  expect(await texts(`.leaderboard tbody td:nth-child(${column})`)).toEqual(["1", "0", "0"]);
  expect(await texts(".review .tag")).toEqual(["disputed", "hardcoded_input"]);
  await page.locator(".review a").click();
  await heading("Grading");
  expect(await texts(".facts dd")).toEqual(
    expect.arrayContaining(["2 of 3 tests, 1 of 1 deciding", "message 0 at step 1"]),
  );
  await open("view=episodes&flag=disputed");
  await heading("1 episode");
});

test("the final diff marks findings and root-cause sites at their lines", async () => {
  await open(MARKED_LINK);
  expect(await texts(".file h3 > *")).toEqual([FILE, "root cause: total, changed"]);
  expect(await texts(".file .line:has(+ .note.finding) code")).toEqual(["+    return 2"]);
  expect(await texts(".file .line:has(+ .note.site) code")).toEqual([" def total():"]);
});

test("the grid leads to its episodes, and filters live in the link", async () => {
  await open("view=tasks");
  expect(await texts(".cell")).toEqual(["1/2", "3/8", "50/50", "1/1", "2/6", "50/50"]);
  await page.getByRole("link", { name: /^plain on t1/ }).click();
  await heading("8 episodes");
  await page.getByLabel("Verdict").selectOption("repaired");
  await page.reload();
  await heading("2 episodes");
  await page.getByLabel("Search").fill("nothing");
  await heading("0 episodes");
});

test("it works by keyboard alone", async () => {
  await open("");
  await page.keyboard.press("3");
  await heading("119 episodes");
  await page.keyboard.press("j");
  await page.getByText("Page 2 of 2").waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type("t1.plain.off");
  await heading("4 episodes");
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await expect.poll(() => page.title(), { timeout: 30_000 }).toContain("t1.plain.off.1");
  await page.keyboard.press("j");
  await expect.poll(() => page.title(), { timeout: 30_000 }).toContain("t1.plain.off.2");
  await page.keyboard.press("Escape");
  await heading("4 episodes");
});

test("the theme follows the system, and can be switched", async () => {
  const isDark = async () =>
    Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))) < 128;
  await open("");
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await page.getByRole("button", { name: "Light / dark" }).click();
  expect(await isDark()).toBe(false);
});

test("a published report says what it leaves out, and a wrong link says so", async () => {
  await open("episode=t0.gold.off.1", urls.published);
  expect(await texts(".notices li")).toEqual([
    expect.stringContaining("gold control's actions and patch are left out"),
  ]);
  await open("episode=nope");
  await heading("No such episode");
});

test("the page's policy lets no request out, even to loopback", async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${++requests}`));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const own = await browser.newPage();
  await own.goto(urls.whole);
  await own.evaluate((src) => {
    const image = new Promise((onerror) => Object.assign(new Image(), { onerror, src }));
    return Promise.allSettled([fetch(src, { mode: "no-cors" }), image]).then(() => {});
  }, url);
  await fetch(url);
  server.close();
  expect(requests).toBe(1);
});
