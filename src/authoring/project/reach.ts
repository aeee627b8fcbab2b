/** A function of the project's source. */
export interface Site {
  file: string;
  /** A dotted name, as in an outline. */
  symbol: string;
}

/** What one test runs of the project's source, its fixtures included. */
export interface TestReach {
  /** Where the test's function is defined, which for an inherited one is not where its id says. None for a doctest. */
  definition: Site | undefined;
  /** Each function that it runs, with the fewest functions of the source that stood between it and the test's own code. */
  functions: (Site & { depth: number })[];
  /** By file. */
  lines: ReadonlyMap<string, ReadonlySet<number>>;
  /** An estimate of its time in seconds that is counted and not timed, so that it is the same in every run. */
  cost: number;
}

/** By the test's id. */
export type Reach = ReadonlyMap<string, TestReach>;
