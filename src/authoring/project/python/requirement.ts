/** A package from an index, as the project asks for it. */
export interface Requirement {
  /** In its normal form: lower case, with hyphens. */
  name: string;
  /** Such as `[toml]`, or empty. */
  extras: string;
  /** Such as `>=1,<2`, or empty. */
  versions: string;
  /** Such as `python_version < "3.10"`, or empty. */
  marker: string;
}

/** What the stock image is. */
const PLATFORM: Record<string, string> = {
  python_version: "3.11",
  python_full_version: "3.11.2",
  sys_platform: "linux",
  platform_system: "Linux",
  os_name: "posix",
  implementation_name: "cpython",
  platform_python_implementation: "CPython",
};

const CLAUSE = "(?:[<>]=?|[=!~]=)[\\w.*+!]+";
const REQUIREMENT = new RegExp(`^([a-z\\d][\\w.-]*)(\\[[\\w.,-]*\\])?\\(?(${CLAUSE}(?:,${CLAUSE})*)?\\)?$`, "i");

const MARKER = /^[\w\s.<>=!~()'"*-]*$/;

/** Reads one line of requirements. Options, paths and URLs give nothing, so a repository can't choose where pip looks. */
export function parseRequirement(line: string): Requirement | undefined {
  const [wanted = "", marker = ""] = line.replace(/(^|\s)(#|--hash).*|\\$/g, "").split(";");
  const [, name, extras = "", versions = ""] =
    REQUIREMENT.exec(wanted.replace(/\s*([^\w\s.-])\s*/g, "$1").trim()) ?? [];
  if (!name || /\.(whl|zip|gz|txt)$/.test(name)) return undefined;
  return { name: normalName(name), extras, versions, marker: MARKER.test(marker) ? marker.trim() : "" };
}

export function requirementLine({ name, extras, versions, marker }: Requirement): string {
  return name + extras + versions + (marker && `; ${marker}`);
}

export function lowerBound({ versions }: Pick<Requirement, "versions">): string | undefined {
  return /(?:>=?|[=~]=)\s*([\d.]*\d)/.exec(versions)?.[1];
}

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, "-");
}

export function compareVersions(a: string, b: string): number {
  const [left, right] = [a.split("."), b.split(".")];
  const steps = [0, 1, 2].map((at) => (Number(left[at]) || 0) - (Number(right[at]) || 0));
  return steps.find((step) => step !== 0) ?? 0;
}

/** Whether it is for the stock image. What can't be told is taken to apply. */
export function applies({ marker }: Requirement): boolean {
  if (/\(.*\bor\b.*\)/.test(marker)) return true;
  return marker.split(/\bor\b/).some((part) => part.split(/\band\b/).every(holds));
}

function holds(comparison: string): boolean {
  const [, variable = "", operator = "", value = ""] = /(\w+)\s*([<>=!]=?)\s*["']([^"'*]*)["']/.exec(comparison) ?? [];
  if (!Object.hasOwn(PLATFORM, variable)) return true;
  const actual = PLATFORM[variable] as string;
  const order = variable.startsWith("python_") ? compareVersions(actual, value) : Number(actual !== value);
  if (operator === "!=") return order !== 0;
  return operator.includes(order < 0 ? "<" : order > 0 ? ">" : "=");
}
