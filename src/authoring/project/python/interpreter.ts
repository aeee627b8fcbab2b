import { InputError } from "../../../errors.js";

/** The releases in the stock image. */
export const STOCK = { python: "3.11", pytest: "7.2.1" };

/** Docker's official image with a release of Python, or undefined for the release that the stock image has. */
export function imageWithPython(version: string): string | undefined {
  if (!/^3\.([89]|[1-9]\d)$/.test(version)) {
    const rule = "must be 3.8 or later, in two parts such as 3.12. For any other release, use --image";
    throw new InputError(`--python ${JSON.stringify(version)}: ${rule}`);
  }
  return version === STOCK.python ? undefined : `python:${version}-slim`;
}
