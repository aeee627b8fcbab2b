import type { Declared } from "./declared.js";
import { applies, normalName, type Requirement } from "./requirement.js";

/** What the code of a repository shows that it uses. */
export interface Usage {
  /** Top-level modules. */
  testImports: ReadonlySet<string>;
  sourceImports: ReadonlySet<string>;
  /** The project's own top-level modules. */
  own: ReadonlySet<string>;
  /** The text of all test code. */
  testText: string;
  /** The oldest major release of pytest that reads the project's settings. */
  needsPytest: number;
}

/** Lists of what to install, none of which has pytest or the project itself. */
export interface Packages {
  /** For run time and for the tests. */
  lean: Requirement[];
  /** With the optional packages that the source imports. */
  full: Requirement[];
  /** The same, with no version but the ranges that the project needs at run time. */
  loose: Requirement[];
  /** What the project asks of pytest itself, if it names it. */
  pytest: Requirement[];
}

/** Tools, and what pytest itself once needed: declared beside the tests, but of no use unless these import them. */
const TOOL = new RegExp(
  `^(${[
    "flake8.*|pep8.*|pycodestyle|pydocstyle|pyflakes|pylint.*|ruff|black|isort|yapf|autopep8|bandit|codespell",
    "mypy.*|pyright|pytype|ty|types-.*|.*-stubs|pre-commit.*|check-manifest|.*sphinx.*|mkdocs.*|furo|docutils|towncrier",
    "coverage.*|coveralls|python-coveralls|codecov|covdefaults|diff-cover|nose.*|green|mock|unittest2",
    "py|pluggy|pygments|iniconfig|atomicwrites|funcsigs|pathlib2|scandir",
    "tox.*|nox|invoke|twine|wheel|build|pip|pip-tools|setuptools.*|virtualenv|bump.*version|ipython|i?pdb.*",
    "pytest-(cov.*|xdist|random.*|sugar|runner|flake.*|pep8|pep257|pylint|mypy|black|ruff|isort|yapf3?|(py)?(code|doc)style)",
    "pytest-(azurepipelines|travis-fold|circleci.*)",
    "pytest-(checkdocs|enabler|html|instafail|clarity|icdiff|cache|github-.*|codspeed|benchmark|profiling|watch)",
  ].join("|")})$`,
);

/** Tools that tests use through a fixture, with no import. */
const FIXTURES: Record<string, RegExp> = {
  "pytest-benchmark": /def test\w*\([^)]*\bbenchmark\b/,
  "pytest-xdist": /def \w+\([^)]*\bworker_id\b/,
};

/** Where a package's name doesn't suggest the name that it is imported by. */
const MODULES: Record<string, string> = {
  attrs: "attr",
  beautifulsoup4: "bs4",
  pillow: "pil",
  "scikit-learn": "sklearn",
  setuptools: "pkg-resources",
};

export function choosePackages(declared: Declared, usage: Usage): Packages {
  const own = new Set([declared.name, ...[...usage.own].map(normalName)]);
  const others = (list: Requirement[]) => list.filter(({ name }) => !own.has(name) && name !== "pytest");
  const [runtime, testing, optional] = [others(declared.runtime), others(declared.testing), others(declared.optional)];
  const usedByTests = ({ name }: Requirement) =>
    isImported(name, usage.testImports) || (Object.hasOwn(FIXTURES, name) && FIXTURES[name]?.test(usage.testText));
  const lean = withNew(
    [...runtime, ...testing.filter((each) => !TOOL.test(each.name) || usedByTests(each))],
    optional.filter((each) => usedByTests(each) || (each.name.startsWith("pytest-") && !TOOL.test(each.name))),
  );
  const full = withNew(
    lean,
    [...testing, ...optional].filter(({ name }) => isImported(name, usage.sourceImports)),
  );
  const keepsRange = (each: Requirement) => runtime.includes(each) && !each.versions.includes("==");
  const pytests = [...declared.testing, ...declared.optional].filter(({ name }) => name === "pytest");
  return {
    lean,
    full,
    loose: full.map((each) => (keepsRange(each) ? each : { ...each, versions: "" })),
    pytest: pytests.filter(applies).slice(0, 1),
  };
}

/** Lists for other purposes, such as building the docs, may pin a package otherwise, so only its first mention counts. */
function withNew(list: readonly Requirement[], more: readonly Requirement[]): Requirement[] {
  const all = [...list, ...more];
  const isFirst = (each: Requirement) =>
    all.find(({ name, marker }) => name === each.name && (marker === "" || marker === each.marker)) === each;
  return [...list, ...more.filter(isFirst)];
}

function isImported(name: string, modules: ReadonlySet<string>): boolean {
  const names = [name, MODULES[name], name.replace(/^py(thon)?-?|-?py(thon)?$/, ""), name.replaceAll("-", "")];
  return [...modules].some((module) => names.includes(normalName(module)));
}
