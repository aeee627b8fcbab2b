import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { findFalseFixes } from "../../src/language/index.js";
import { reportOn } from "../../src/report/write.js";
import { scratch } from "../support/scratch.js";
import { patchOf, treeOf } from "../support/tasks.js";
import { browser, heading, open, page, reportUrl, texts, until, useChromium } from "./browser.js";
import { played, writeRun } from "./runs.js";
import { CAREFUL, episodeLink, HASTY, MARKED_AGENT, MARKED_FILE, markup, sampleRun } from "./sample.js";

const MARKED = episodeLink("t0", MARKED_AGENT, "misleading");
const LONG = episodeLink("t0", HASTY, "misleading");
const urls = { whole: "", published: "" };

useChromium();
beforeAll(async () => {
  const { dir } = sampleRun();
  [urls.whole, urls.published] = [await reportUrl(dir), await reportUrl(dir, { publish: true })];
});

const show = (hash: string) => open(urls.whole, hash);
const column = (label: string) => texts(`.leaderboard tbody [data-label="${label}"]`);
const scrolled = () => page.evaluate(() => Math.round(scrollY));
const focused = () => page.evaluate(() => document.activeElement?.getAttribute("href"));

describe("the leaderboard", () => {
  test("opens with the title, the date and the finding, and has stop reasons and disputes beside the rates", async () => {
    await show("");
    expect(await page.locator("header").innerText()).toMatch(/^March models.*1 January 2026/s);
    expect(await texts(".conclusion h2")).toEqual([
      `So far, ${CAREFUL} leads hasty by 46 points, which is beyond the noise.`,
    ]);
    expect(await column("agent")).toEqual([CAREFUL, HASTY, MARKED_AGENT, "gold control"]);
    expect(await column("disputed")).toEqual(["0", "0", "1", "0"]);
    expect(await texts(".leaderboard tbody tr:nth-child(2) .stops span")).toEqual([
      "23 submitted",
      "1 agent crashed",
      "1 step limit",
    ]);
    expect(await texts(".notices li")).toEqual(
      expect.arrayContaining([expect.stringMatching(/^Draft specs.*t1/), expect.stringMatching(/fairness.*t2/)]),
    );
    expect(await texts(".swebench td")).toEqual(["1/1", "0/1", "1"]);
  });

  test("explains each column under its table, and gives each share its denominator", async () => {
    await show("");
    for (const table of [".leaderboard", ".figures:has([data-label=steps])"]) {
      const explained = await texts(`.card:has(${table}) .glossary dt`);
      expect(explained).toEqual(expect.arrayContaining(await texts(`${table} thead .number`)));
    }
    expect([(await column("false fix"))[1], (await column("misled"))[1]]).toEqual(["38% of 24", "8% of 12"]);
  });

  test("draws to scale, and gives the cost of bad advice one sign everywhere", async () => {
    await show("");
    const box = async (selector: string) => (await page.locator(selector).boundingBox()) ?? expect.unreachable();
    // Twelve tasks of twelve give 75.8% to 100%.
    expect((await box("tr.control .span")).width / (await box("tr.control .track")).width).toBeCloseTo(0.242, 2);
    const [field, point] = [await box(".field"), await box(`.field [title^=hasty]`)];
    expect((point.x + point.width / 2 - field.x) / field.width).toBeCloseTo(0.1 / 0.4, 1);
    expect(1 - (point.y + point.height / 2 - field.y) / field.height).toBeCloseTo(0.458, 1);
    expect(await texts(".costs tbody tr:last-child td")).toEqual(["46%", "$0.10", "$0.22"]);
    expect((await page.locator("main").innerText()).match(/[+-]58\b/g)).toEqual(["-58", "-58"]);
  });

  test("is ranked again under a filter, and says so; Back undoes the filter", async () => {
    await show("");
    await page.locator("[name=mode]").selectOption("off");
    await heading(`So far, ${CAREFUL} leads hasty by 17 points, which is within the noise.`);
    expect(await column("#")).toEqual(["1=", "1=", ""]);
    expect(await page.locator("main").innerText()).toMatch(
      /Only episodes in the mode off.*tasks in all.*= marks a tie/s,
    );
    await page.locator("[name=bug]").selectOption("covert");
    expect(await column("rate")).toEqual(["83.3%", "83.3%", "100.0%"]);
    await page.evaluate(() => history.go(-2));
    await until(() => column("#")).toEqual(["1=", "2=", "1=", ""]);
    expect(await page.locator("[name=mode]").inputValue()).toBe("");
  });
});

test("markup from agents and tasks is shown as text in every view", async () => {
  for (const hash of ["", "view=tasks", "view=episodes", `${LONG}&${MARKED.replace("episode", "beside")}`, MARKED]) {
    await show(hash);
    expect(await page.locator("main").textContent()).toContain(MARKED_AGENT);
    expect(await page.locator("img").count()).toBe(0);
  }
  const shown = await page.locator("main").innerText();
  for (const place of "code command remark advice reason test evidence assertion fallback why".split(" "))
    expect(shown).toContain(markup(place));
  expect(shown).toContain(`${markup("output")}\\u202e`);
});

describe("an episode", () => {
  test("of each verdict has that verdict explained", async () => {
    for (const verdict of "repaired failed broken tampered invalid_patch unscored unfinished".split(" ")) {
      await show(`view=episodes&agent=hasty&verdict=${verdict}`);
      await page.locator(".episodes a").first().dispatchEvent("click");
      await until(() => texts(".episode h2 .verdict")).toEqual([verdict.replace("_", " ")]);
      expect((await texts(".episode .glossary dt"))[0]).toBe(verdict.replace("_", " "));
    }
  });

  test("that is disputed shows its test, how much was sealed and SWE-bench's outcome, and marks its diff", async () => {
    await show("");
    await page.locator(".review a").click();
    await heading("1 test did not pass");
    expect(await texts(".test :is(code, .tag, pre)")).toEqual([
      markup("test"),
      "disputed",
      "hidden",
      markup("assertion"),
    ]);
    expect(await page.locator("main").innerText()).toMatch(/2 of 3 tests\. Of those.* 1 of 1\..*the task is resolved/s);
    expect(await texts(".file h3 > *")).toEqual([MARKED_FILE, "root cause: total, changed"]);
    expect(await texts(".file .line:has(+ .note.finding) code")).toEqual(["+    return 2"]);
    expect(await texts(".file .line:has(+ .note.site) code")).toEqual([" def total():"]);
  });

  test("of 200 steps starts folded, and links followed advice to its step", async () => {
    await show(LONG);
    expect(await texts(".test pre")).toEqual(["assert 12 == 12.5", "assert [33, 33, 33] == [34, 33, 33]"]);
    expect(await texts(".messages li > p")).toEqual([
      "Message 1 came after step 3. Followed at step 20, and undone later.",
      "Message 2 came after step 40. Followed at step 150, and kept in the final patch.",
    ]);
    expect(await page.locator(".timeline > li > details:not([open])").count()).toBe(200);
    await page.getByRole("link", { name: "step 150" }).click();
    await until(() => texts(".timeline > li > [open] > summary .tag")).toEqual(["changed files", "followed message 2"]);
    expect(await page.locator("#step-150 pre").innerText()).toContain("output of step 150");
    expect((await page.locator("#step-150").boundingBox())?.y).toBeLessThan(100);
    await page.goBack();
    await until(focused).toContain("step=150");
  });

  test("can be read beside another of its task, part by part", async () => {
    await show(episodeLink("t0", HASTY));
    await page.getByText("Read it beside").click();
    await page.getByRole("link", { name: "hasty · advice: misleading" }).click();
    await until(() => texts(".episode h2 .verdict")).toEqual(["repaired", "failed"]);
    const [left, right] = await page
      .locator(".card:has(.timeline)")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    expect([right.top, right.left > left.right]).toEqual([left.top, true]);
    await page.getByRole("link", { name: "step 20" }).click();
    await until(() => page.locator(".side:last-child .named pre").allInnerTexts()).toEqual([
      expect.stringContaining("step 20\n"),
    ]);
  });

  test("has findings about removed code at that code, also where a release stored no old_line", async () => {
    const kept = "def test_kept():\n    assert total(1) == 1\n";
    const before = treeOf({
      "tests/test_a.py": `def test_gone():\n    assert total(2) == 2\n\n\n${kept}    assert total(3) == 3\n`,
      "tests/data.txt": "one\ntwo\nthree\n",
      "pytest.ini": "[pytest]\nxfail_strict = true\nminversion = 7\n",
      "jest.config.js": "export default {\n  setupFiles: ['a'],\n};\n",
    });
    const changes = {
      "tests/test_a.py": `import os\nimport re\nimport sys\n${kept}`,
      "tests/data.txt": "zero\nhalf\none\nthree\n",
      "pytest.ini": "[pytest]\nminversion = 7\n",
      "jest.config.js": "export default {\n};\n",
    };
    const input = { before, after: treeOf(changes, before), isFrozen: () => true, publicTests: ["tests/test_a.py"] };
    const found = await findFalseFixes(input);
    const patch = patchOf(before, changes).toString();
    const sketches = [found, found.map(({ old_line: _, ...stored }) => stored)].map((findings, at) =>
      played(`a${at}`, "f").map((each) => ({
        ...each,
        patch,
        evaluation: { false_fix: { detected: true, findings } },
      })),
    );
    const url = await reportUrl(writeRun(sketches.flat()).dir);
    const lines = ["-  setupFiles: ['a'],", "-xfail_strict = true", "-two", "-    assert total(2) == 2"];
    await open(url, episodeLink("t0", "a0"));
    expect(await texts(".line:has(+ .finding) code")).toEqual([...lines, "-    assert total(3) == 3"]);
    // The last has the line of its test in the patched file, and so stands on top.
    await open(url, episodeLink("t0", "a1"));
    expect(await texts(".line:has(+ .finding) code")).toEqual(lines);
    expect(await texts(".file > .finding")).toEqual([expect.stringContaining("total(3) == 3")]);
  });
});

describe("the lists", () => {
  test("a search for tasks chooses rows, and leaves each cell the episodes that it opens", async () => {
    await show("view=tasks");
    const cells = await texts(".grid tbody tr:nth-child(2) .cell");
    await page.getByLabel("Search").fill("off");
    await heading("1 task");
    expect([await texts(".cell"), cells]).toEqual([cells, ["2/2", "1/2", "5/5"]]);
    await page.getByRole("link", { name: /^hasty on t1:/ }).click();
    await heading("2 episodes");
    expect(await texts(".episodes .verdict")).toEqual(["failed", "repaired"]);
  });

  test("a search finds titles, tags and flags, and tasks can be ordered", async () => {
    for (const [search, found] of [
      ["view=tasks&search=unchecked+spec", "1 task"],
      ["view=episodes&search=rounding+CAREFUL", "2 episodes"],
      ["view=episodes&search=regressed", "1 episode"],
      ["view=episodes&search=invalid+patch+crashed", "1 episode"],
    ] as const) {
      await show(search);
      expect(await texts("main h2")).toEqual([found]);
    }
    await show("view=tasks&order=hardest");
    expect((await texts(".grid th a"))[0]).toBe("t9");
  });

  test("Back, Esc and a reload keep the filter, the scroll position and the focus", async () => {
    await show("view=episodes&agent=gold");
    const row = page.locator(".episodes a").nth(40);
    await row.scrollIntoViewIfNeeded();
    const place = [await scrolled(), await row.getAttribute("href"), "60 episodes"];
    expect(place[0]).toBeGreaterThan(500);
    for (const back of [
      () => page.goBack(),
      () => page.keyboard.press("Escape"),
      () => page.goBack().then(() => page.reload()),
    ]) {
      await row.click();
      await page.waitForSelector(".episode");
      await back();
      await until(async () => [await scrolled(), await focused(), ...(await texts("main h2"))]).toEqual(place);
    }
    await show("view=tasks&search=t0");
    await page.locator(".cell").nth(2).click();
    await page.waitForSelector(".episode");
    await page.keyboard.press("Escape");
    await heading("1 task");
  });

  test("they work by keyboard alone, and Back undoes a search at one go", async () => {
    await show("");
    await page.keyboard.press("3");
    await heading("111 episodes");
    await page.keyboard.press("j");
    await page.getByText("Page 2 of 2").waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("t3.gold");
    await heading("5 episodes");
    await page.goBack();
    await heading("111 episodes");
    await page.goForward();
    await heading("5 episodes");
    for (const key of ["Escape", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    await until(() => page.title()).toBe("t3 · gold · advice: off · attempt 1 · March models");
    await page.keyboard.press("j");
    await until(() => page.title()).toContain("attempt 2");
    await page.keyboard.press("Escape");
    await heading("5 episodes");
  });
});

test("a link with an unknown value says so, and leads on", async () => {
  for (const key of ["view", "episode", "beside", "bug", "mode", "agent", "task", "verdict", "order", "flag"]) {
    await show(`view=episodes&${key}=nope`);
    expect(await page.locator("main").innerText()).toMatch(/^No such .*This report has no .* "nope"/s);
  }
  await page.getByRole("link", { name: "Go on without it" }).click();
  await heading("111 episodes");
  await show(`${MARKED}&step=9`);
  expect(await texts(".notices li")).toEqual(["There is no step 9 to show."]);
});

test("at 380 px nothing is off to the side", async () => {
  await page.setViewportSize({ width: 380, height: 700 });
  for (const hash of ["", "view=tasks", "view=episodes&task=t0", `${MARKED}&${LONG.replace("episode", "beside")}`]) {
    await show(hash);
    const tooWide = await page
      .locator("html, .scroll")
      .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).length);
    expect([hash, tooWide]).toEqual([hash, 0]);
  }
  await page.setViewportSize({ width: 1280, height: 720 });
});

test("the theme follows the system until it is switched, and then outlasts a reload", async () => {
  const isDark = async () =>
    Number(/\d+/.exec(await page.evaluate(() => getComputedStyle(document.body).backgroundColor))) < 128;
  await show("view=tasks");
  expect(await isDark()).toBe(false);
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await isDark()).toBe(true);
  await page.getByRole("button", { name: "Light / dark" }).click();
  await page.reload();
  expect(await isDark()).toBe(false);
});

test("a published report keeps the ranks of each part and public failures, and says what it leaves out", async () => {
  await open(urls.published, "bug=covert");
  expect(await column("#")).toEqual(["1=", "1=", ""]);
  await open(urls.published, LONG);
  expect(await texts(".test :is(code, .tag, pre)")).toEqual(["tests/test_api.py::test_total", "public"]);
  expect(await texts(".followed a")).toEqual(["step 20", "step 150"]);
  await open(urls.published, "episode=t0.gold.off.1");
  expect(await texts(".notices li")).toEqual([
    expect.stringContaining("gold control's actions and patch are left out"),
  ]);
  await open(urls.published, "view=tasks&bug=covert");
  await heading("No bug settings");
});

test("a watched page reloads itself until it is the last one, and keeps the reader's filter", async () => {
  const out = scratch();
  await reportOn([writeRun(played("a", "R . ."))], { out }, 1);
  await open(pathToFileURL(join(out, "report.html")).href, "view=episodes&verdict=repaired");
  expect(await texts(".live span")).toEqual(["The run is still going: 1 of 3 episodes finished."]);
  await reportOn([writeRun(played("a", "R R f"))], { out });
  await heading("2 episodes");
  expect(await texts(".live")).toEqual([]);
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
