import { posix } from "node:path";
import { shellWords } from "../words.js";

/** One program that a script of package.json starts. */
export interface Command {
  /** Its name, with no folder or ending. */
  program: string;
  args: string[];
  env: Record<string, string>;
  /** The scripts that lead to it, outermost first. */
  scripts: string[];
}

const ONE_COMMAND = /(?:"[^"]*"|'[^']*'|\\.|[^&|;"'\\])+/g;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
/** Programs that only start another: for its coverage, or with some variables. */
const WRAPPER = /^(npx|pnpx|cross-env|env|nyc|c8|istanbul|dotenv)$/;
const STARTED = /^_?(vitest|jest|mocha|ava|tape|tap|uvu|jasmine|borp|node|tsx|npm|pnpm|yarn)$/;

/** The programs that a script starts, in order, through the other scripts that it runs and its `pre` script. */
export function commandsOf(scripts: Record<string, string>, name: string, callers: readonly string[] = []): Command[] {
  if (!Object.hasOwn(scripts, name) || callers.includes(name)) return [];
  const path = [...callers, name];
  const own = (scripts[name]?.match(ONE_COMMAND) ?? []).flatMap((text) => {
    const command = unwrap(shellWords(text.replace(/\d?>.*/s, "")), {}, path);
    if (!command) return [];
    const called = calledScripts(scripts, command);
    if (called.length === 0) return [command];
    const passed = command.args.includes("--") ? command.args.slice(command.args.indexOf("--") + 1) : [];
    return called
      .flatMap((each) => commandsOf(scripts, each, path))
      .map((each) => ({ ...each, args: [...each.args, ...passed], env: { ...command.env, ...each.env } }));
  });
  return [...commandsOf(scripts, `pre${name}`, path), ...own];
}

function unwrap(words: string[], env: Record<string, string>, scripts: string[]): Command | undefined {
  const [first, ...args] = words;
  if (first === undefined) return undefined;
  const [, variable, value = ""] = ASSIGNMENT.exec(first) ?? [];
  // No shell will expand the variables that a value names, and none of them is set in a sandbox.
  if (variable) return unwrap(args, { ...env, [variable]: value.replace(/\$\{?\w+\}?/g, "").trim() }, scripts);
  const program = programOf(first);
  const start = args.findIndex((word) => ASSIGNMENT.test(word) || STARTED.test(programOf(word)));
  const wraps = WRAPPER.test(program) || (/^(npm|pnpm|yarn)$/.test(program) && args[0] === "exec");
  if (wraps && start >= 0) return unwrap(args.slice(start), env, scripts);
  const installed = program === "node" ? args.findIndex((word) => /^(\.\/)?node_modules\//.test(word)) : -1;
  if (installed < 0 || !STARTED.test(programOf(args[installed] as string))) return { program, args, env, scripts };
  const options = [env.NODE_OPTIONS, ...args.slice(0, installed)].join(" ").trim();
  return unwrap(args.slice(installed), { ...env, ...(options && { NODE_OPTIONS: options }) }, scripts);
}

function programOf(word: string): string {
  return posix.basename(word).replace(/^_|\.[cm]?js$/g, "");
}

function calledScripts(scripts: Record<string, string>, { program, args }: Command): string[] {
  const words = args.filter((word) => !word.startsWith("-"));
  if (/^(npm|pnpm|yarn)$/.test(program) || (program === "node" && args[0] === "--run")) {
    // With these options the script is another package's.
    if (args.some((word) => /^(-[rwF]|-ws|--(recursive|filter|workspaces?|prefix|dir))(=|$)/.test(word))) return [];
    const name = words.find((word) => !/^run(-script)?$/.test(word)) ?? "";
    return Object.hasOwn(scripts, name) ? [name] : [];
  }
  if (!/^(npm-run-all2?|run-[sp]|concurrently)$/.test(program)) return [];
  return words
    .map((word) => word.replace(/^p?npm(:| run )/, ""))
    .flatMap((word) =>
      Object.keys(scripts).filter((name) =>
        word.includes("*") ? name.startsWith(word.split("*")[0] as string) : name === word,
      ),
    );
}
