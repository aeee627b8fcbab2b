import type { Declared } from "./declared.js";
import { compareVersions, normalName, type Requirement } from "./requirement.js";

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

/** The release in the base image. */
const PYTEST = "7.2.1";

/** Tools, and what pytest itself once needed: declared beside the tests, but of no use unless these import them. */
const TOOL = new RegExp(
  `^(${[
    "flake8.*|pep8.*|pycodestyle|pydocstyle|pyflakes|pylint.*|ruff|black|isort|yapf|autopep8|bandit|codespell",
    "mypy.*|pyright|pytype|ty|types-.*|.*-stubs|pre-commit.*|check-manifest|.*sphinx.*|mkdocs.*|furo|docutils|towncrier",
    "coverage.*|coveralls|python-coveralls|codecov|covdefaults|diff-cover|nose.*|green|mock|unittest2",
    "py|pluggy|pygments|iniconfig|atomicwrites|funcsigs|pathlib2|scandir",
    "tox.*|nox|invoke|twine|wheel|build|pip|pip-tools|setuptools.*|virtualenv|bump.*version|ipython|i?pdb.*",
    "pytest-(cov.*|xdist|random.*|sugar|runner|flake.*|pep8|pylint|mypy|black|ruff|isort|pycodestyle|pydocstyle)",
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

/**
 * The Dockerfiles worth trying, leanest first; undefined is none at all. The second adds the optional packages that
 * the code imports and the newest pytest, and the third drops the project's pins, which may be too old to install.
 */
export function dockerfiles(declared: Declared, usage: Usage): (string | undefined)[] {
  const own = new Set([declared.name, ...[...usage.own].map(normalName)]);
  const others = (list: Requirement[]) => list.filter(({ name }) => !own.has(name) && name !== "pytest");
  const [runtime, testing, optional] = [others(declared.runtime), others(declared.testing), others(declared.optional)];
  const usedByTests = ({ name }: Requirement) =>
    isImported(name, usage.testImports) || (Object.hasOwn(FIXTURES, name) && FIXTURES[name]?.test(usage.testText));
  const lean = [
    ...runtime,
    ...testing.filter((each) => !TOOL.test(each.name) || usedByTests(each)),
    ...optional.filter((each) => usedByTests(each) || (each.name.startsWith("pytest-") && !TOOL.test(each.name))),
  ];
  const full = [...lean, ...[...testing, ...optional].filter(({ name }) => isImported(name, usage.sourceImports))];

  const pytests = [...declared.testing, ...declared.optional].filter(({ name }) => name === "pytest");
  const bounds = pytests.slice(0, 1).flatMap(({ versions }) => /(?:>=?|[=~]=)([\d.]*\d)/.exec(versions)?.[1] ?? []);
  const least = [`${usage.needsPytest}`, ...bounds].sort(compareVersions).at(-1) as string;
  const newer = compareVersions(least, PYTEST) > 0;
  // A later major release may have dropped a hook or an argument that the project's tests use.
  const declaredMajor = newer ? `${least},<${Number.parseInt(least, 10) + 1}` : undefined;
  const newest = pytests.length > 0 && !newer ? "8" : newer ? least : undefined;
  const unpinned = full.map((each) => ({ ...each, versions: "" }));
  return [
    ...new Set([
      dockerfile(lean, declaredMajor, declared.name),
      dockerfile(full, newest, declared.name),
      dockerfile(unpinned, declaredMajor, declared.name),
    ]),
  ];
}

function isImported(name: string, modules: ReadonlySet<string>): boolean {
  const names = [name, MODULES[name], name.replace(/^py(thon)?-?|-?py(thon)?$/, ""), name.replaceAll("-", "")];
  return [...modules].some((module) => names.includes(normalName(module)));
}

function dockerfile(
  wanted: Requirement[],
  pytest: string | undefined,
  project: string | undefined,
): string | undefined {
  if (wanted.length === 0 && !pytest) return undefined;
  const distinct = wanted.filter(({ name }, at) => wanted.findIndex((each) => each.name === name) === at);
  // The bound on pytest keeps an old plugin from bringing in one that the grader can't use.
  const words = [...distinct.map((each) => each.name + each.extras + each.versions).sort(), `pytest>=${pytest ?? 7}`];
  const install = `RUN pip install ${words.map((word) => `'${word}'`).join(" ")}`;
  if (!project) return `${install}\n`;
  const why = "# A dependency may bring in a release of the project itself, which could hold the fix.";
  return `${why}\n${install} \\\n && pip uninstall --yes '${project}'\n`;
}
