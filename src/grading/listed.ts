import type { TestSettings } from "../task/schema.js";
import type { SuiteRun } from "../testing/results.js";
import type { LoggedTest, TestRunner } from "../testing/runner.js";

type Lists = NonNullable<TestSettings["expected"]>;

/** The ids of `tests.expected`, and the tests that they name. */
export class ListedTests {
  readonly #ids: Set<string>;

  constructor(
    private readonly lists: Lists,
    private readonly runner: TestRunner,
  ) {
    this.#ids = new Set([...lists.fail_to_pass, ...lists.pass_to_pass]);
  }

  /** The run with only the tests that are listed. */
  counted(run: SuiteRun): SuiteRun {
    const isListed = (id: string) => this.#logged(run, id).names.some((name) => this.#ids.has(name));
    const tests = new Map([...run.tests].filter(([id]) => isListed(id)));
    // A file that can't be loaded matters only if it holds a test that counts.
    const files = new Set([...this.#ids].map(this.runner.fileOf));
    const matters = [...run.uncollected.keys()].some((file) => files.has(file));
    return { ...run, tests, problem: matters || tests.size === 0 ? run.problem : run.unfinished };
  }

  /** The listed ids that name no test of a run. */
  unmatched(run: SuiteRun): string[] {
    const statuses = this.#statuses(run);
    return [...this.#ids].filter((id) => !statuses.has(id));
  }

  /**
   * Those of them that make a task unsound. SWE-bench's ids were read from logs, so some that should only go on passing
   * are other lines of the log, such as "[100%]". They are passed over, unless a file of tests could not be loaded.
   */
  missing(run: SuiteRun): string[] {
    const lenient = this.lists.ids === "swebench" && run.uncollected.size === 0;
    const needed = new Set(lenient ? this.lists.fail_to_pass : this.#ids);
    return this.unmatched(run).filter((id) => needed.has(id));
  }

  /** The listed ids that SWE-bench's own rule holds against a run. It lets a skip stand for a test that passed before. */
  officialFailures(run: SuiteRun, passedOver: readonly string[]): string[] {
    const statuses = this.#statuses(run);
    const ignored = new Set(passedOver);
    const { fail_to_pass, pass_to_pass } = this.lists;
    const fails = (id: string, ...allowed: LoggedTest["status"][]) =>
      !ignored.has(id) && !statuses.get(id)?.every((status) => allowed.includes(status));
    return [
      ...fail_to_pass.filter((id) => fails(id, "passed")),
      ...pass_to_pass.filter((id) => fails(id, "passed", "skipped")),
    ];
  }

  /** One name may stand for several tests. */
  #statuses(run: SuiteRun): Map<string, LoggedTest["status"][]> {
    const statuses = new Map<string, LoggedTest["status"][]>();
    for (const id of run.tests.keys()) {
      const { names, status } = this.#logged(run, id);
      for (const name of names) statuses.set(name, [...(statuses.get(name) ?? []), status]);
    }
    return statuses;
  }

  #logged(run: SuiteRun, id: string): LoggedTest {
    const logged = this.lists.ids === "swebench" ? this.runner.asLogged?.(run, id) : undefined;
    return { names: [id, ...(logged?.names ?? [])], status: logged?.status ?? run.tests.get(id)?.outcome ?? "failed" };
  }
}
