import { InputError } from "../../../errors.js";
import { compareVersions } from "./requirement.js";

/** The releases in the stock image. */
export const STOCK = { python: "3.11", pytest: "7.2.1" };

type Row = [python: string, pytest: string, day: string];
const OLDEST: Row = ["3.8", "5", "2019-10-15"];
/** From Python 3.9 a suite can be sealed, which takes pytest 7. */
const EARLIEST_PYTEST: Row[] = [
  OLDEST,
  ["3.9", "7", "2022-10-26"],
  ["3.12", "7.4", "2023-10-03"],
  ["3.13", "8.3", "2024-10-08"],
  ["3.14", "8.4", "2025-10-08"],
];

/** Docker's official image with a release of Python, or undefined for the release that the stock image has. */
export function imageWithPython(version: string): string | undefined {
  if (!/^3\.([89]|[1-9]\d)$/.test(version)) {
    const rule = "must be 3.8 or later, in two parts such as 3.12. For any other release, use --image";
    throw new InputError(`--python ${JSON.stringify(version)}: ${rule}`);
  }
  return version === STOCK.python ? undefined : `python:${version}-slim`;
}

/** The earliest pytest that is used with a release of Python, and a day by which both were out. */
export function earliestPytest(python: string): { version: string; date: Date } {
  const [, version, day] = EARLIEST_PYTEST.findLast(([from]) => compareVersions(from, python) <= 0) ?? OLDEST;
  return { version, date: new Date(day) };
}

/** What a refusal suggests about the release of Python. `least` is the lower bound that the project declares. */
export function pythonHint(python: string, least: string | undefined, committed: Date): string | undefined {
  if (least && compareVersions(least, python) > 0) {
    return `The project asks for Python ${least} or later, and the image has ${python}. Try --python ${least}.`;
  }
  if (python !== STOCK.python || committed >= earliestPytest(python).date) return undefined;
  return `The commit is older than the image's Python ${python}. --python chooses an earlier one.`;
}
