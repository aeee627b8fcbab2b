import { posix } from "node:path";
import { TaskError } from "../../../errors.js";
import { DEFAULT_WORKSPACE } from "../../../task/workspace.js";
import { type Tree, textFile } from "../../../tree/tree.js";
import type { EnvironmentChoice } from "../ecosystem.js";
import { placedIn, textOf } from "../paths.js";
import { shellText } from "../words.js";
import { installFiles, workspaceGlobs } from "./install-files.js";
import { askedManager, dependenciesOf, foldersFrom, manifestPath, readManifest } from "./manifest.js";

/** One way to install a project's packages. */
export interface Install {
  manager: "npm" | "pnpm";
  /** The folder that has the lock file. */
  root: string;
  buildFiles: Tree;
  step: string;
  note?: string | undefined;
  /** For any but the first: what a failure says that this one may mend. */
  mends?: RegExp;
}

const LOCK_FILES: Record<string, string> = {
  "pnpm-lock.yaml": "pnpm",
  "npm-shrinkwrap.json": "npm",
  "package-lock.json": "npm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "deno.lock": "deno",
};

/** The last releases of older major versions. Earlier ones of 7 and 8, and all of 6, can't fetch on Node 20. */
const PNPM = { 7: "7.33.7", 8: "8.15.9", 9: "9.15.9", 10: "10.34.10" };
/** Version 10 is in the stock image, and is installed only in another. */
const PNPM_10_RELEASED = new Date("2025-01-07");
const NPM_7_RELEASED = new Date("2021-02-02");
/** The Node that pnpm's own program brings needs a library, and doesn't trust the image's certificates unless told to. */
const FOR_PNPM_EXE = [
  "RUN apt-get update && apt-get install -y libatomic1 && rm -rf /var/lib/apt/lists/*",
  "ENV NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt",
];

const NEEDS_INSTALL_SCRIPT =
  /\.node\b|bindings file|(post)?install script|postinstall|(not|failed to) install.* correctly/i;
const LOCK_DISAGREES = /\bERESOLVE\b|can only install packages when/;

/** The ways to install the package in `folder`, best first. Throws a `TaskError` for another package manager. */
export function findInstalls(tree: Tree, folder: string, date: Date, choice: EnvironmentChoice): Install[] {
  const locksIn = (each: string) => Object.keys(LOCK_FILES).filter((name) => tree.has(posix.join(each, name)));
  const folders = foldersFrom(folder);
  const root =
    folders.find((each) => locksIn(each).length > 0) ??
    folders.find((each) => workspaceGlobs(tree, each).length > 0) ??
    folder;
  const manifest = readManifest(tree, root);
  const { name: asked, version } = askedManager(manifest);
  const lock = locksIn(root).find((name) => LOCK_FILES[name] === asked) ?? locksIn(root)[0];
  const manager = lock ? LOCK_FILES[lock] : (asked ?? "npm");
  if (manager !== "npm" && manager !== "pnpm") {
    if (choice.dockerfile) return [{ manager: "npm", root, buildFiles: new Map(), step: "Starting a container" }];
    const way = "--dockerfile can install them in another way";
    throw new TaskError(`its packages are installed with ${manager}, and only npm and pnpm are supported. ${way}`);
  }
  if (tree.has(manifestPath(root)) && Object.keys(manifest).length === 0) {
    throw new TaskError(`its ${manifestPath(root)} is empty, or is not valid JSON`);
  }
  const needsNothing = dependenciesOf(manifest).length === 0 && workspaceGlobs(tree, root).length === 0;
  if (needsNothing) return [{ manager: "npm", root, buildFiles: new Map(), step: "Starting a container" }];

  const files = installFiles(tree, root, lock);
  const lockText = lock ? textOf(files, lock) : "";
  const usesPnpm = manager === "pnpm" && lock !== undefined;
  const pnpm = pnpmPackage(asked === "pnpm" ? version : undefined, lockText, date);
  const tool = usesPnpm ? (pnpm ?? (choice.image && `pnpm@${PNPM[10]}`)) : undefined;
  const patches = /\bpatch-package\b/.test(manifest.scripts?.postinstall ?? "");
  const user = choice.image ? "USER root\n" : "";
  const install = (command: string, more: Partial<Install> = {}): Install => ({
    manager: usesPnpm ? "pnpm" : "npm",
    root,
    buildFiles: new Map([
      [
        "Dockerfile",
        textFile(user + dockerfile(root, tool, patches ? `${command} && npx --no patch-package` : command)),
      ],
      ...placedIn(posix.join("install", root), files),
    ]),
    step: `Installing with ${command}`,
    ...more,
  });
  // Install scripts mostly download tools that no test needs, so they are run only if something lacks them.
  const withAndWithoutScripts = (command: string, note?: string) => [
    install(`${command} --ignore-scripts`, { note }),
    install(command, { note, mends: NEEDS_INSTALL_SCRIPT }),
  ];
  if (usesPnpm) return withAndWithoutScripts("pnpm install --frozen-lockfile --config.engine-strict=false");

  // Before version 7, npm neither installed peer dependencies nor checked them.
  const isOld = lock ? /"lockfileVersion":\s*1\b/.test(lockText) : date < NPM_7_RELEASED;
  const options = `--no-audit --no-fund --engine-strict=false${isOld ? " --legacy-peer-deps" : ""}`;
  const asOfCommit = `npm install --no-save --before=${date.toISOString()} ${options}`;
  const resolved = (cause: string) => `${cause}, so npm chose versions as of the commit's date.`;
  const note = resolved(lock ? `npm ci refuses ${lock}` : "It has no lock file");
  return [
    ...(lock ? withAndWithoutScripts(`npm ci ${options}`) : withAndWithoutScripts(asOfCommit, note)),
    install(`${asOfCommit} --force --ignore-scripts`, { note, mends: LOCK_DISAGREES }),
  ];
}

/** The release that `packageManager` asks for, or else one that wrote lock files of this version at the time. */
function pnpmPackage(asked: string | undefined, lockText: string, date: Date): string | undefined {
  const format = Number(/^lockfileVersion: *['"]?([\d.]+)/m.exec(lockText)?.[1]);
  const major = Number.parseInt(asked ?? "0", 10);
  // Version 11 needs Node 22, and is also published as a program that brings its own.
  if (major === 11) return `@pnpm/exe@${asked}`;
  if (major >= 9) return `pnpm@${asked}`;
  if (format < 7) return `pnpm@${PNPM[format < 6 ? 7 : 8]}`;
  return date < PNPM_10_RELEASED ? `pnpm@${PNPM[9]}` : undefined;
}

function dockerfile(root: string, tool: string | undefined, command: string): string {
  const { path } = DEFAULT_WORKSPACE;
  const enter = shellText(["cd", posix.join(path, root)]);
  return [
    ...(tool?.startsWith("@pnpm/exe") ? FOR_PNPM_EXE : []),
    ...(tool
      ? [`RUN npm install --global --prefix /usr/local --force --no-audit --no-fund ${tool} && rm -rf ~/.npm`]
      : []),
    // From version 11, pnpm would install again before it runs a script, and a sandbox has no network.
    ...(/@1[1-9]\./.test(tool ?? "") ? ["ENV pnpm_config_verify_deps_before_run=false"] : []),
    "# install/ has only what the installer reads, so tasks with the same dependencies share this layer.",
    `COPY install ${path}`,
    `RUN ${enter} \\\n && CI=true ${command} \\\n && rm -rf ~/.npm ~/.cache/pnpm ~/.local/share/pnpm`,
    `COPY repo ${path}\n`,
  ].join("\n");
}
