import type { SandboxPool } from "../../../sandbox/pool.js";
import type { EnvironmentChoice } from "../ecosystem.js";
import { shellText } from "../words.js";
import type { Declared } from "./declared.js";
import { earliestPytest, STOCK } from "./interpreter.js";
import { choosePackages, type Usage } from "./packages.js";
import { applies, compareVersions, lowerBound, type Requirement, requirementLine } from "./requirement.js";
import { resolve, type Wanted } from "./resolve.js";

/** One way to install what a suite needs. */
export interface Install {
  step: string;
  /** Undefined if the image is used as it is. Until it is pinned, it has the project's own ranges. */
  dockerfile: string | undefined;
  note?: string | undefined;
  /** Whether a later one installs more packages. */
  partial?: boolean;
  /** The same, with an exact version for every package. */
  pinned?(pool: SandboxPool): Promise<Install>;
}

/** What the stock image has and an official one lacks. */
const SYSTEM_TOOLS = `# libnss-myhostname resolves \`localhost\` with no hosts file. The label tells the controller so.
RUN apt-get update \\
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends git libnss-myhostname procps \\
 && rm -rf /var/lib/apt/lists/*
LABEL trap-orchestrate.resolves-localhost="true"
`;
const UNDATED = "The package index gives no upload times, so the versions are today's and not the commit's.";

/** The installs worth trying. Each is further than the last from what the project's authors had on that date. */
export function findInstalls(declared: Declared, usage: Usage, date: Date, choice: EnvironmentChoice): Install[] {
  const asItIs: Install = { step: "Starting a container", dockerfile: undefined, partial: true };
  if (choice.dockerfile) return [asItIs];
  const earliest = earliestPytest(choice.python ?? STOCK.python);
  const { lean, full, loose, pytest } = choosePackages(declared, usage);
  const bounds = [earliest.version, `${usage.needsPytest}`, ...pytest.flatMap((each) => lowerBound(each) ?? [])];
  const least = bounds.sort(compareVersions).at(-1) as string;
  const anyPytest: Requirement = { name: "pytest", extras: "", versions: `>=${least}`, marker: "" };
  // A bound that keeps pytest below what can be used is dropped.
  const ownPytest = pytest.filter((each) => !rulesOut(each, least));

  const install = (packages: Requirement[], asOf: Date | undefined, step: string, note?: string): Install => {
    const requirements = [...new Set([...packages, anyPytest].map(requirementLine))].sort();
    const wanted = { requirements, project: declared.name, asOf, toolsAsOf: earliest.date };
    return { step, note, dockerfile: dockerfile(choice, requirements), pinned: pinning(wanted, choice, step, note) };
  };
  const stockWillDo = (packages: Requirement[]) =>
    !choice.image && !packages.some(applies) && compareVersions(least, STOCK.pytest) <= 0;
  const first = stockWillDo(lean)
    ? asItIs
    : install([...lean, ...ownPytest], date, `Installing its dependencies as of ${day(date)}`);
  if (stockWillDo(full) && pytest.length === 0) return [first];

  const unpinned = (asOf: Date | undefined) => {
    const when = asOf ? day(asOf) : "today";
    const note = `The project's own pins didn't work, so its dependencies are the newest as of ${when}.`;
    return install(loose, asOf, `Installing without its pins, as of ${when}`, note);
  };
  return [
    // An image that the user names may have been made for the project.
    ...(choice.image && !choice.python ? [asItIs] : []),
    { ...first, partial: true },
    install([...full, ...ownPytest], date, `Installing with its optional packages, as of ${day(date)}`),
    unpinned(date),
    ...(date < earliest.date ? [unpinned(earliest.date)] : []),
    unpinned(undefined),
  ];
}

function pinning(wanted: Wanted, choice: EnvironmentChoice, step: string, note: string | undefined) {
  return async (pool: SandboxPool): Promise<Install> => {
    const { pins, asOf } = await resolve(pool, choice.image ?? "python", wanted);
    return { step, note: wanted.asOf && !asOf ? UNDATED : note, dockerfile: dockerfile(choice, pins, "--no-deps") };
  };
}

/** It holds no date, so tasks with the same versions share an image. */
function dockerfile({ image, python }: EnvironmentChoice, packages: readonly string[], ...options: string[]): string {
  const prepare = !image ? "" : python ? SYSTEM_TOOLS : "USER root\nENV PIP_BREAK_SYSTEM_PACKAGES=1\n";
  const install = shellText(["python3", "-m", "pip", "install", "--no-cache-dir", ...options]);
  const lines = [`RUN ${install}`, ...packages.map((each) => `      ${shellText([each])}`)];
  return `${prepare}# Leave out the project itself: a release of it could hold the fix.\n${lines.join(" \\\n")}\n`;
}

function rulesOut({ versions }: Requirement, least: string): boolean {
  return [...versions.matchAll(/(<=?|[=~]=)([\d.]*\d)/g)].some(
    ([, operator, version = ""]) => compareVersions(version, least) < (operator === "<" ? 1 : 0),
  );
}

function day(date: Date): string {
  return date.toISOString().slice(0, 10);
}
