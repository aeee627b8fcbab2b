import { posix } from "node:path";
import { z } from "zod";
import { ancestorsOf, type Tree } from "../../../tree/tree.js";
import { textOf } from "../paths.js";

const text = z.string().optional().catch(undefined);
const texts = z.record(z.string(), z.string().catch("")).optional().catch(undefined);
const globs = z.array(z.string());

const manifestSchema = z.looseObject({
  name: text,
  main: text,
  packageManager: text,
  devEngines: z
    .looseObject({ packageManager: z.object({ name: z.string(), version: z.string() }) })
    .optional()
    .catch(undefined),
  scripts: texts,
  engines: texts,
  dependencies: texts,
  devDependencies: texts,
  optionalDependencies: texts,
  workspaces: z
    .union([globs, z.looseObject({ packages: globs })])
    .optional()
    .catch(undefined),
});

/** A package.json. A field of the wrong type reads as missing. */
export type Manifest = z.output<typeof manifestSchema>;

export function manifestPath(folder: string): string {
  return posix.join(folder, "package.json");
}

export function isManifest(path: string): boolean {
  return posix.basename(path) === "package.json";
}

/** Empty if the folder has none, or a malformed one. */
export function readManifest(tree: Tree, folder: string): Manifest {
  try {
    return manifestSchema.parse(JSON.parse(textOf(tree, manifestPath(folder))));
  } catch {
    return {};
  }
}

export function dependenciesOf({ dependencies, devDependencies, optionalDependencies }: Manifest): string[] {
  return Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies });
}

/** The folders that lead to a path, innermost first, and the root last. */
export function foldersAbove(path: string): string[] {
  return ["", ...ancestorsOf(path)].reverse();
}

/** A folder, and then those that lead to it. */
export function foldersFrom(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...foldersAbove(folder)];
}

/** A path as it is named from a folder that holds it. */
export function below(folder: string, path: string): string {
  return folder === "" ? path : path.slice(folder.length + 1);
}

/** The package manager that a project asks for, and its release. Of a range, that is the one at which it starts. */
export function askedManager({ packageManager, devEngines }: Manifest): {
  name?: string | undefined;
  version?: string | undefined;
} {
  const asked =
    packageManager ?? (devEngines && `${devEngines.packageManager.name}@${devEngines.packageManager.version}`);
  const [, name, version] = /^(\w+)@[\^~>= ]*(\d+\.\d+\.\d+(?:-[\w.-]+)?)?/.exec(asked ?? "") ?? [];
  return { name, version };
}
