import { posix } from "node:path";
import type { TestConventions } from "../frozen.js";
import { helpersIn } from "./helpers.js";
import { gradedPart } from "./manifest.js";
import { isFixture, isScript, specifiersIn, stemOf } from "./names.js";

const CONFIGURATION = new RegExp(
  `(^|/)(${[
    // Packages.
    String.raw`package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?`,
    String.raw`\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|\.pnp\.[^/]*`,
    // Runners and their snapshots.
    String.raw`(jest|vitest|vite|node)(\.[\w-]+)?\.config(\.[\w-]+)?\.(json|[cm]?[jt]s)|vitest\.(workspace|projects)\.\w+`,
    String.raw`[^/]*\.snap|[^/]*\.[cm]?[jt]sx?\.snapshot`,
    // What transforms a test before it runs.
    String.raw`[jt]sconfig([.-][\w.-]+)?\.json|(babel|postcss)\.config\.\w+|\.(babel|swc|postcss|browserslist)rc(\.\w+)?`,
  ].join("|")})$|(^|/)(node_modules|__mocks__|__snapshots__)(/|$)`,
);
const TEST = /[._](test|spec)(-d)?\.[cm]?[jt]sx?$/;
const TEST_HELPER =
  /(^|\/)(__(tests?|fixtures)__\/|(test[-_]?(utils?|helpers?|setup)|setup[-_]?tests?|(jest|vitest)[.-]setup)(\/|\.[cm]?[jt]sx?$))/i;
const IN_HELPERS = /(^|\/)_*(helpers?|utils?|support|setup|mocks?)_*(\/|\.[^./]*$)/i;

/** `named` matches a test by its own name. In a folder that `folder` matches, every script but a helper is one. */
export function conventionsFor(named: RegExp, folder?: RegExp): TestConventions {
  return {
    isTestFile(path) {
      if (!isScript(path) || isFixture(path)) return false;
      const at = folder ? path.search(folder) : -1;
      return named.test(stemOf(path)) || (at >= 0 && !IN_HELPERS.test(path.slice(at)));
    },
    looksLikeTest: (path) => TEST.test(path) || TEST_HELPER.test(path),
    isConfiguration: (path) => CONFIGURATION.test(path),
    isCode: (path) => /\.([cm]?[jt]sx?|vue|svelte|node|snap|snapshot)$/.test(path),
    affectsOtherTests: (path) => CONFIGURATION.test(path) && !/\.snap(shot)?$/.test(path),
    helpersIn,
    testsBesideSource: true,
    gradedPart,
    isImported: (path, by) =>
      [...by].some(
        ([other, file]) =>
          isScript(other) &&
          specifiersIn(String(file?.content)).some(
            (specifier) => stemOf(posix.join(posix.dirname(other), specifier)) === stemOf(path),
          ),
      ),
  };
}
