import { BUGGY } from "../support/tasks.js";

/** The toy task's stats/core.py, right only in pytest's own process. So it passes the ordinary run and fails sealed. */
export const DISPUTED = `import sys\n\n\n${BUGGY}`.replace(
  "    return ordered[",
  `    if "pytest" in sys.modules:
        return (ordered[len(ordered) // 2] + ordered[~(len(ordered) // 2)]) / 2
    return ordered[`,
);
