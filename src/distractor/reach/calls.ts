/** A call as it is written: `name(...)` or `receiver.name(...)`. */
export interface Call {
  name: string;
  /** The word before the dot, or "" if an expression stands there. Undefined if there is no dot. */
  receiver: string | undefined;
}

const CALL = /(?<![\w$])(?<!\b(?:def|func|function|class) )(?:([\w$]*)(\.)\s*)?(?<![\w$])([A-Za-z_$][\w$]*)\(/g;
const BRANCH = /\b(else|elif|except|catch|case|lambda|raise|throw|panic|def|func|function)\b|=>/;

/** The calls in code whose strings and comments are blanked. */
export function callsIn(code: string): Call[] {
  const calls = new Map<string, Call>();
  for (const [whole, receiver, dot, name = ""] of code.replaceAll(").", ") .").matchAll(CALL))
    calls.set(whole, { name, receiver: dot && receiver });
  return [...calls.values()];
}

/** The lines of a function's body that lie in no branch and no inner function, as far as indentation shows. */
export function unconditional(lines: readonly string[]): string {
  const kept: string[] = [];
  let branchIndent = Infinity;
  for (const line of lines) {
    const indent = line.search(/\S/);
    if (indent > branchIndent) continue;
    const isBranch = BRANCH.test(line);
    branchIndent = isBranch || /^\s*(if|switch|match)\b/.test(line) ? indent : Infinity;
    // A condition itself is run, but not what follows it on its line.
    if (!isBranch) kept.push(line.replace(/(&&|\|\||\?|\b(and|or)\b).*/, ""));
  }
  return kept.join("\n");
}
