import type { ActionType } from "../../episode/action.js";
import { runnerOf } from "../../testing/runners.js";
import { isWithin } from "../../tree/tree.js";
import type { Material } from "../symbols.js";
import type { Command } from "./shell.js";

type Project = Pick<Material, "repo" | "tests">;

const VIEWER = /^(cat|tac|head|tail|nl|less|more|bat|pr|sed|g?awk|cut|od|xxd|hexdump)$/;
const SEARCHER = /^([ef]?grep|rg|ag|ack|git grep)$/;
const LISTER = /^(ls|find|fd|tree|git ls-(files|tree))$/;
const PATCHER = /^(apply_?patch|patch|git (apply|am))$/;
const INTERPRETER = /^(python[\d.]*|node|perl|ruby)$/;
/** These may name a test runner or a test file, and don't run it. */
const RUNS_NO_TESTS =
  /^(git .*|for|case|cd|echo|printf|tee|which|type|command|export|source|\.|pip[\d.]*|uv|conda|apt.*|rm|cp|mv|mkdir|touch|chmod|wc|diff|stat|file|test|\[|ruff|black|flake8|mypy|p?kill)$/;
const ONLY_ASKS = /\s(--(version|help|collect-only|co|fixtures|markers)|-h|-m (pip|py_compile|compileall))(\s|$)/;
/** Ways to run the tests that don't depend on the task's runner. */
const RUNS_TESTS =
  /^(\S*\/)?(tox|nox|py\.?test|nosetests|make( -\S+)* (test|check)\S*)(\s|$)|\s-m (unittest|pytest|tox|nose2?)(\s|$)|\b(manage|setup)\.py test\b|\brun_?-?tests?(\.\w+)?(\s|$)/;
const CALLS_TESTS = /\b(pytest\.main|sympy\.test)\(/;
const WRITES = /\.write(_text|_bytes|lines)?\(|\bwriteFile(Sync)?\(/;
const READS = /\bopen\(|\.read_(text|bytes)\(|\breadFile(Sync)?\(/;
const PRINTS = /\bprint\(|\bconsole\.log\(|\bstdout\.write\(/;

/** The action that a command amounts to, if any. Edits that no command's name shows are found from the step's diff. */
export function actionOf(command: Command, project: Project, output: string): ActionType | undefined {
  const { words, pipedFrom, writesTo, input } = command;
  const name = programOf(command);
  const options = words.filter((word) => word.startsWith("-"));
  const operands = words.slice(1).filter((word) => !word.startsWith("-"));
  if (PATCHER.test(name)) return "apply_patch";
  if (/^(sed|perl)$/.test(name) && options.some((option) => /^(-[0-9Ernpsz]*i|--in-place)/.test(option)))
    return "edit_file";
  if (name === "tee") return operands.some(isInProject) ? "write_file" : undefined;
  if (writesTo && /^(cat|echo|printf)$/.test(name)) return isInProject(writesTo) ? "write_file" : undefined;
  if (LISTER.test(name) || (name === "rg" && options.includes("--files"))) return "list_files";
  if (SEARCHER.test(name)) {
    if (pipedFrom) return showsFile(pipedFrom) ? "search" : undefined;
    // A pattern that matches every line is a way to read a file with its line numbers.
    return name !== "git grep" && /^(\^|\.\*?|\$|)$/.test(operands[0] ?? "?") ? "read_file" : "search";
  }
  if (VIEWER.test(name) || name === "git show") return showsFile(command) && !writesTo ? "read_file" : undefined;
  if (RUNS_NO_TESTS.test(name) && !fileNamed(words[0] ?? "", project.repo)) return undefined;
  const inline = words.findIndex((word) => /^-[cep]$/.test(word));
  const script = INTERPRETER.test(name) && (inline === 1 ? words[2] : input);
  if (script) return actionOfScript(script, project);
  return runsTests(command, project, output) ? "run_tests" : undefined;
}

function programOf({ name, words }: Command): string {
  if (name !== "git") return name;
  return `git ${words.find((word, at) => at > 0 && !word.startsWith("-") && !/^-[cC]$/.test(words[at - 1] as string))}`;
}

/** Whether its output is the text of a file, and not that of another program or of a here-document. */
function showsFile(command: Command): boolean {
  const { words, pipedFrom, input } = command;
  const name = programOf(command);
  if (name === "git show") return words.some((word) => /^[^-].*:./.test(word));
  if (!VIEWER.test(name) || input) return false;
  return pipedFrom ? showsFile(pipedFrom) : !words.some((word) => /^\/(tmp|dev|proc|etc)\//.test(word));
}

function isInProject(path: string): boolean {
  return !/^(\/(tmp|dev)\/|~)/.test(path);
}

/** A program that is given on the command line, as to `python -c`. */
function actionOfScript(script: string, { repo }: Project): ActionType | undefined {
  if (CALLS_TESTS.test(script)) return "run_tests";
  if (!READS.test(script) || !PRINTS.test(script) || WRITES.test(script.replaceAll("stdout.write", "")))
    return undefined;
  const quoted = [...script.matchAll(/["']([\w./-]{1,300})["']/g)].map(([, path]) => path as string);
  return quoted.some((path) => fileNamed(path, repo)) ? "read_file" : undefined;
}

function runsTests({ name, words }: Command, project: Project, output: string): boolean {
  const text = words.join(" ").slice(0, 2000);
  if (ONLY_ASKS.test(text)) return false;
  if (RUNS_TESTS.test(text) || runnerOf(project).isTestCommand(project, text)) return true;
  const file = fileNamed(words[INTERPRETER.test(name) ? 1 : 0] ?? "", project.repo);
  // A test file that is run as a script may only define its tests, so the output has to show that some ran.
  const showsRun = /^Ran \d+ tests? in /m.test(output) || runnerOf(project).hasPassed(output) !== undefined;
  return file !== undefined && project.tests.public.some((listed) => isWithin(file, listed)) && showsRun;
}

/** The file of the tree that a path names, which may also be absolute or start with `./` or `HEAD:`. */
function fileNamed(path: string, repo: Material["repo"]): string | undefined {
  const parts = path.split(/[/:]/).slice(-30);
  return parts.map((_, at) => parts.slice(at).join("/")).find((tail) => repo.has(tail));
}
