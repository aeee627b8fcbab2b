import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "../../scripts/chromium.mjs";
import { type ReportOptions, reportRuns } from "../../src/report/write.js";
import { scratch } from "../support/scratch.js";

const PATIENCE_MS = 120_000;

export let browser: Browser;
export let page: Page;

/** One browser and one tab for a file's tests. Any error, message or request of the page fails the test. */
export function useChromium(): void {
  const troubles: string[] = [];
  beforeAll(async () => {
    browser = await launchChromium();
    page = await browser.newPage({ colorScheme: "light" });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("console", (message) => troubles.push(message.text()));
    page.on("request", (request) => void (/^(file|blob):/.test(request.url()) || troubles.push(request.url())));
  });
  afterEach(() => expect(troubles.splice(0)).toEqual([]));
  afterAll(() => browser?.close());
}

export async function reportUrl(dir: string, options: ReportOptions = {}): Promise<string> {
  const out = scratch();
  await reportRuns([dir], { ...options, out });
  return pathToFileURL(join(out, "report.html")).href;
}

/** Follows a link. Within one report that loads nothing again, which would take most of the tests' time. */
export async function open(url: string, hash: string): Promise<void> {
  const wanted = `${url}#${hash}`;
  if (page.url() === wanted) return;
  await page.evaluate(() => document.querySelector("main")?.replaceChildren());
  await page.goto(wanted);
  await page.waitForSelector(".card");
}

export const texts = (selector: string) => page.locator(selector).allTextContents();
export const heading = (name: string) => page.getByRole("heading", { name, exact: true }).waitFor();
export const until = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: PATIENCE_MS });
