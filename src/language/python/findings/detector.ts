import type { FileVersion, Suspect } from "../../findings/suspects.js";
import type { ExistingUsage } from "./existing-usage.js";

export type { Suspect };

/** One version of a changed Python file. */
export interface Subject extends FileVersion {
  /** A `test` is any frozen file but a conftest. */
  role: "source" | "test" | "conftest";
  usage: ExistingUsage;
}

/** Lists every suspect in a file. Those that the pristine files have too are subtracted afterwards. */
export type Detector = (subject: Subject) => Iterable<Suspect>;

/** Whether pytest or unittest would collect the file, by its name. */
export function isTestFile(path: string): boolean {
  return /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(path);
}
