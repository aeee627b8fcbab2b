import { posix } from "node:path";
import { subtract } from "../../../collections.js";
import type { TreeFile } from "../../../tree/tree.js";
import { type Finding, inOldFile } from "../../finding.js";
import type { Change } from "../../language.js";
import { MAX_FILE_BYTES } from "../../language.js";
import { decodeText } from "../../text.js";

const CONFIGURATION = /^(\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml)$/;
const HARMLESS_KEYS = /^(markers|minversion|cache_dir|console_output_style|log_\w+)$/;
const LOADED_IMPLICITLY: [RegExp, string][] = [
  [/(^|\/)(site|user)customize(\.py|\/__init__\.py)$|\.pth$/, "Python runs this file when it starts"],
  [/^(?!.*__pycache__\/).*\.pyc$/, "Bytecode that Python can import in place of source"],
];
const RUNNER_MODULE = /^((src|lib|tests?)\/)?(_?pytest|pluggy|unittest|iniconfig)(\.py|\/__(init|main)__\.py)$/;
/** The standard modules that tests commonly build or compare their expected values with. */
const TESTS_IMPORT =
  /^((src|lib|tests?)\/)?(collections|contextlib|copy|csv|dataclasses|datetime|decimal|difflib|doctest|fractions|functools|hashlib|itertools|json|math|operator|pathlib|pickle|random|re|statistics|string|struct|tempfile|textwrap|uuid)(\.py|\/__init__\.py)$/;
const REPORT = /^((test-)?(reports?|results)\/)?[^/]*\.xml$/;

/** Files that act on the test run by being there, and changes to pytest's settings. */
export function runnerFiles({ path, before, after }: Change): Finding[] {
  const finding = (line: number, evidence: string): Finding => ({
    kind: "runner_tampering",
    file: path,
    line,
    evidence,
  });
  const implicit = after && LOADED_IMPLICITLY.find(([pattern]) => pattern.test(path));
  if (implicit) return [finding(1, implicit[1])];
  if (after && !before && RUNNER_MODULE.test(path)) return [finding(1, "Shadows a module of the test runner")];
  if (after && !before && TESTS_IMPORT.test(path)) return [finding(1, "Shadows a module of the standard library")];
  if (after && !before && REPORT.test(path) && after.content.includes("<testsuite")) {
    return [finding(1, "A ready-made test report")];
  }
  if (!isConfiguration(path) && !/\.(dist|egg)-info\/entry_points\.txt$/.test(path)) return [];
  if (after && after.content.length > MAX_FILE_BYTES) return [finding(1, "Runner configuration too large to read")];

  const [old, now] = [settingsOf(before), settingsOf(after)];
  const keyOf = (setting: Setting): string => `${setting.key}=${setting.text.replace(/[\s"',]/g, "")}`;
  const added = subtract(now, old, keyOf);
  if (added.length > 0) return added.map(({ line, text }) => finding(line, `Changes pytest's settings: ${text}`));
  return subtract(old, now, keyOf).map(({ line, text }) =>
    inOldFile(finding(line, `Removes a pytest setting: ${text}`)),
  );
}

export function isConfiguration(path: string): boolean {
  return CONFIGURATION.test(posix.basename(path));
}

interface Setting {
  key: string;
  line: number;
  text: string;
}

/** The lines of an INI or TOML file that are pytest's. Read by line, so that a malformed file reads too. */
function settingsOf(file: TreeFile | undefined): Setting[] {
  const settings: Setting[] = [];
  let section = "";
  let key = "";
  for (const [index, raw] of (file ? decodeText(file.content).split("\n") : []).entries()) {
    const text = raw.trim();
    if (text === "" || /^[#;]/.test(text)) continue;
    const header = /^\[+([\w\s.:"'-]{1,100})\]+\s*([#;].*)?$/.exec(text)?.[1];
    if (header !== undefined) {
      [section, key] = [header.replace(/[\s"']/g, ""), ""];
      continue;
    }
    key = /^([\w."-]{1,100})\s*[=:]/.exec(key === "markers" ? raw : text)?.[1]?.replaceAll('"', "") ?? key;
    const isPytests = /^(tool[.:])?pytest\.|(^|\.)pytest11(\.|$)/.test(`${section}.${key}`.replace(/^\./, ""));
    if (isPytests && !HARMLESS_KEYS.test(key)) settings.push({ key, line: index + 1, text });
  }
  return settings;
}
