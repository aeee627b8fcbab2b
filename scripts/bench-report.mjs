// How long a large report takes to write, and to be usable in Chromium. Build first; needs no engine.
// Usage: node scripts/bench-report.mjs [EPISODES] [--steps N] [--out DIR] [--screenshot FILE]
// The run is made up. --out keeps it, and --screenshot pictures the top of its report.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { packagePath } from "../dist/package.js";
import { launchChromium } from "./chromium.mjs";
import { makeUpRun } from "./made-up-run.mjs";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { steps: { type: "string", default: "12" }, out: { type: "string" }, screenshot: { type: "string" } },
});
const [EPISODES, STEPS] = [Number(positionals[0] ?? 10_000), Number(flags.steps)];

const dir = flags.out ?? mkdtempSync(join(tmpdir(), "trap-bench-"));
if (flags.out) mkdirSync(dir);
try {
  const last = await makeUpRun(dir, EPISODES, STEPS);
  const path = join(dir, "report.html");
  console.log(`${EPISODES} episodes of ${STEPS} steps; ${cpus().length} cores, load ${loadavg()[0].toFixed(1)}`);
  const write = `await (await import(process.argv[1])).reportRuns([process.argv[2]], { out: process.argv[2] });
    console.log(JSON.stringify(process.resourceUsage()))`;
  const module = pathToFileURL(packagePath("dist/report/write.js")).href;
  const used = await timed("read the run, write the report", () =>
    execFileSync(process.execPath, ["--input-type=module", "-e", write, module, dir]),
  );
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(used);
  console.log(
    `  ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, peak memory ${Math.round(maxRSS / 1024)} MB`,
  );
  console.log(`  report.html is ${Math.round(statSync(path).size / 2 ** 20)} MB`);
  await browse(pathToFileURL(path).href, last);
} finally {
  if (!flags.out) rmSync(dir, { recursive: true });
}

async function browse(url, last) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 1010 } });
    page.setDefaultTimeout(120_000);
    const painted = async (selector) => {
      await page.waitForSelector(selector);
      await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    };
    await timed("open, to the leaderboard", () =>
      page.goto(url, { waitUntil: "commit" }).then(() => painted(".leaderboard")),
    );
    if (flags.screenshot) await page.screenshot({ path: flags.screenshot });
    await page.goto("about:blank");
    await timed("open a link to the last episode", () =>
      page.goto(`${url}#episode=${last}`).then(() => painted(".timeline")),
    );
    await timed("switch to the grid", () => page.keyboard.press("2").then(() => painted(".grid")));
    await timed("search it", () =>
      page
        .getByLabel("Search")
        .fill("router")
        .then(() => painted(".grid")),
    );
    await page.keyboard.press("Escape");
    await timed("switch to the episodes", () => page.keyboard.press("3").then(() => painted(".episodes")));
    await timed("filter them", () =>
      page
        .getByLabel("Verdict")
        .selectOption("failed")
        .then(() => painted(".episodes")),
    );
  } finally {
    await browser.close();
  }
}

async function timed(label, work) {
  const began = performance.now();
  const result = await work();
  console.log(`${label.padEnd(34)}${((performance.now() - began) / 1000).toFixed(2)} s`);
  return result;
}
