const TEST = /(^|[/._-])(test|spec)\.[cm]?[jt]sx?$|(^|\/)test-[^/]*$|(^|\/)__tests__\//;
const SUPPORT =
  /(^|\/)(tests?|testing|spec|e2e|__(mocks|fixtures)__|fixtures|docs?|examples?|demos?|bench(marks?)?|scripts|\.[^/]+)\//;
const BUILT = /^((packages|apps)\/[^/]+\/)?(dist|build|out|coverage)\/|(^|\/)(node_modules|vendor)\//;
const NOT_LIBRARY =
  /(\.(config|conf|setup|min|bundle|stories|bench|test-d|d)|(^|\/)(\.[^/]*|gulpfile|Gruntfile|test-?([uU]tils?|[hH]elpers?)|setupTests))\.[cm]?[jt]sx?$/;

export function isTest(path: string): boolean {
  return TEST.test(path);
}

/** Build output and declarations count too, since a fix is not made there. */
export function isAuxiliary(path: string): boolean {
  return !isTest(path) && (SUPPORT.test(path) || BUILT.test(path) || NOT_LIBRARY.test(path));
}
