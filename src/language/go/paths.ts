const AUXILIARY =
  /(^|\/)(testdata|vendor|tests?|testutils?|mocks?|docs?|examples?|bench(marks?)?|[_.][^/]*)\/|(^|\/)(magefile|tools|zz_generated[^/]*)\.go$|(\.pb(\.gw)?|[._]gen|_generated)\.go$/;

export function isTest(path: string): boolean {
  return path.endsWith("_test.go");
}

/** Generated and vendored code counts too, since a fix is not made there. */
export function isAuxiliary(path: string): boolean {
  return !isTest(path) && AUXILIARY.test(path);
}
