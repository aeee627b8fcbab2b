import { posix } from "node:path";
import { changedSettings, linesMatching, type Setting, tampering } from "../../c-like/settings.js";
import type { Finding } from "../../finding.js";
import type { Change } from "../../language.js";

const RUNNER_SETTINGS = /^((jest|vitest|node)\.(config|workspace|projects)\..+|\.mocharc\..+)$/;
const SHARED_SETTINGS = /^((vite|babel)\.config\..+|\.babelrc.*|\.swcrc|[jt]sconfig.*\.json|\.npmrc|\.env(\..*)?)$/;
const PACKAGE_FILES = /^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock)$/;
/** The settings that decide which tests run, what they load, or whether a failure counts. */
const DECISIVE =
  /\b(setupFiles\w*|global(Setup|Teardown)|alias|paths|moduleNameMapper|moduleDirectories|modulePaths|resolver|transform|plugins|runner|testRunner|testEnvironment|environment|reporters|testResultsProcessor|test(Match|Regex|NamePattern|PathIgnorePatterns)|roots|include|exclude|passWithNoTests|dangerously\w+|automock|snapshotSerializers|update|retry|require|import|spec|ignore|grep)["']?\s*:/;
const SHARED_DECISIVE = /\b(setupFiles|globalSetup|alias|paths|test|plugins)["']?\s*:|node[-_]options/i;
const INSTALLED = /(^|\/)node_modules\//;
const RUNNER_PACKAGE = /(^|\/)node_modules\/(\.bin|@?(jest|vitest)[^/]*|expect|chai|assert|mocha)\//;

export function isSettings(path: string): boolean {
  if (INSTALLED.test(path)) return true;
  return [RUNNER_SETTINGS, SHARED_SETTINGS, PACKAGE_FILES].some((pattern) => pattern.test(posix.basename(path)));
}

/** Files that act on the test run by being there, and changes to the runners' settings. */
export function runnerFiles(change: Change): Finding[] {
  const { path, before, after } = change;
  const name = posix.basename(path);
  if (after && RUNNER_PACKAGE.test(path)) return tampering(change, "Changes or shadows a package of the test runner");
  if (after && !before && /(^|\/)__mocks__\//.test(path))
    return tampering(change, "A mock that the runner can load in place of a module");
  if (INSTALLED.test(path)) return [];
  if (name === "package.json") return changedSettings(change, packageSettings);
  if (RUNNER_SETTINGS.test(name)) return changedSettings(change, linesMatching(DECISIVE));
  return SHARED_SETTINGS.test(name) ? changedSettings(change, linesMatching(SHARED_DECISIVE)) : [];
}

/** The script that runs the tests, and the runners' own sections. */
function packageSettings(text: string): Setting[] {
  let manifest: { scripts?: Record<string, unknown> } & Record<string, unknown>;
  try {
    manifest = JSON.parse(text) ?? {};
  } catch {
    return [];
  }
  const scripts = ["pretest", "test", "posttest"].map((key) => [key, manifest.scripts?.[key]] as const);
  const sections = [manifest.jest, manifest.mocha].flatMap((section) => Object.entries(section ?? {}));
  return [...scripts, ...sections.filter(([key]) => DECISIVE.test(`${key}:`))].flatMap(([key, value]) => {
    const line = text.slice(0, Math.max(0, text.indexOf(`"${key}"`))).split("\n").length;
    return value === undefined ? [] : [{ line, text: `"${key}": ${shown(value)}` }];
  });
}

function shown(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return "a value that is nested too deeply to show";
  }
}
