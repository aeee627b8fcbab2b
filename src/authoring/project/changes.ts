import { type Changes, changesBetween } from "../../tree/tree.js";
import type { Project, Role, Versions } from "./ecosystem.js";

export interface SplitChanges {
  fix: Changes;
  tests: Changes;
  /** The sorted paths of all other changes. */
  leftOut: string[];
}

export function splitChanges({ before, after }: Versions, project: Pick<Project, "roleOf">): SplitChanges {
  const changes = [...changesBetween(before, after)].map((change) => ({ change, role: project.roleOf(change[0]) }));
  const part = (role: Role): Changes => new Map(changes.flatMap((each) => (each.role === role ? [each.change] : [])));
  return { fix: part("source"), tests: part("test"), leftOut: [...part("other").keys()].sort() };
}
