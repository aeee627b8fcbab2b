/** Of the languages in common use, whether or not this product can outline them. */
const SOURCE =
  /\.(py[ix]?|pxd|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|[ch](pp|xx)?|cc|hh|cs|rb|php|swift|lua|p[lm]|sh|exs?|erl|hs|ml|jl|r|dart|zig|sql)$/i;

/** A folder that holds this file is an environment of installed packages, and no part of a project. */
const ENVIRONMENT_MARK = /^(.*)\/(pyvenv\.cfg|conda-meta\/history)$|^(.*\bnode_modules)\/\.package-lock\.json$/;

export function isSourceFile(path: string): boolean {
  return SOURCE.test(path);
}

/** The folder of installed packages that this file marks, if it is such a mark. */
export function environmentMarkedBy(path: string): string | undefined {
  const match = ENVIRONMENT_MARK.exec(path);
  return match?.[1] ?? match?.[3];
}
