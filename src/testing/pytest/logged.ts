import type { SuiteRun } from "../results.js";
import type { LoggedTest } from "../runner.js";

/** What SWE-bench's parsers make of the line that `pytest -rA` prints for a test. */
export function asLogged(run: SuiteRun, id: string): LoggedTest {
  // pytest before version 4 has a pair of brackets in the id of a method, and doesn't always print them.
  const printed = [id, id.replaceAll("::()", "")].flatMap((name) => [
    name,
    name.replaceAll("MouseButton.LEFT", "1").replaceAll("MouseButton.RIGHT", "3"),
    name.replace(/\[\d+m/g, ""),
  ]);
  const names = [...new Set(printed)].flatMap((name) => {
    const words = name.split(/\s+/);
    const cut = words[0] as string;
    // For some projects, a parameter that is an absolute path keeps only its last part.
    return [words.join(" "), cut, cut.replace(/^(.*?)\[\/(?!\/)(?:[^*]*\/)?([^/*]*)\][^\]]*$/, "$1[/$2]")];
  });
  // The line for a skip names no test, and that for an unexpected pass is not read.
  const note = /^x(failed|passed)/.exec(run.messages.get(id) ?? "")?.[0];
  const { outcome } = run.tests.get(id) ?? {};
  const passed = outcome === "passed" ? note !== "xpassed" : outcome === "skipped" && note === "xfailed";
  return { names: [...new Set(names)], status: passed ? "passed" : "failed" };
}
