import { TaskError } from "../../errors.js";
import type { Setup } from "./ecosystem.js";

/** Why one setup didn't run a suite. */
export interface Failure {
  setup: Setup;
  /** Whether its image was built, so that it is the suite that failed. */
  built: boolean;
  reason: string;
}

/** No setup runs the suite. The message gives the most telling failure, and then every other that differs from it. */
export class Refusal extends TaskError {
  /** The setup of the failure that is given first. */
  readonly setup: Setup;

  constructor(failures: readonly Failure[], main = mostTelling(failures)) {
    // Two runs that fail alike still differ in their times, addresses and versions.
    const kind = ({ reason }: Failure) => reason.replace(/0x[\da-f]+|\d+/g, "");
    const others = failures.filter(
      (failure) => kind(failure) !== kind(main) && failures.find((each) => kind(each) === kind(failure)) === failure,
    );
    const notes = [main, ...failures.filter(({ setup }) => setup.mends)].flatMap(({ setup }) => setup.notes ?? []);
    const tries = others.map(({ setup, reason }) => failedRemedy(setup, reason));
    super([main.reason, ...tries, ...new Set(notes), main.setup.hint ?? []].flat().join("\n"));
    this.setup = main.setup;
  }
}

/** The first failure of the suite with something installed. Failing that, the first of an install, or the only one. */
function mostTelling(failures: readonly Failure[]): Failure {
  const installing = failures.filter(({ setup }) => setup.buildFiles.size > 0);
  return installing.find(({ built }) => built) ?? installing[0] ?? (failures[0] as Failure);
}

export function failedRemedy({ step }: Setup, reason: string): string {
  return `${step} didn't help: ${reason}`;
}

/** What the failed step of a build printed, without the engine's account of that step and of those before it. */
export function installerError(message: string): string {
  const [, code, log] = /^could not build .*? returned a non-zero code: (\d+)\n(.*)$/s.exec(message) ?? [];
  if (log === undefined) return message;
  const output = (log.split(/^ ---> Running in \w+\n/m).at(-1) as string).replace(
    /^Remov(ing|ed) intermediate .*/m,
    "",
  );
  return `the install failed with exit code ${code}:\n${output.replace(/^ ---> .*/gm, "").trim()}`.trim();
}
