export const KB = 1024;
export const MB = 1024 * KB;

/** The limits that hold for every task. docs/security.md lists them for users. */
export const LIMITS = {
  /** A command's output, and a step's diff, in one observation. */
  outputBytes: 64 * KB,
  /** The per-test results of one test run. */
  reportBytes: 32 * MB,
  /** One file that a patch adds or changes. */
  fileBytes: 8 * MB,
  /** All the files that a patch adds or changes. */
  changedBytes: 16 * MB,
  changedFiles: 10_000,
  /** A patch's own text. */
  patchBytes: 64 * MB,
  /** Folders within folders. */
  depth: 64,
  pathBytes: 1024,
  /** One action, as JSON. */
  messageBytes: 16 * MB,
  /** All the actions of one episode. */
  episodeBytes: 64 * MB,
  /** Arrays and objects within each other, in one action. */
  messageDepth: 32,
  /** The log of one background process. */
  logBytes: 1 * MB,
  /** A task's folder, or the tree in its image. The number also bounds the files that an episode may add. */
  treeBytes: 2000 * MB,
  treeFiles: 100_000,
  /** task.yaml, distractor.yaml, spec.md and issue.md. */
  documentBytes: 4 * MB,
  /** Processes and threads in one sandbox, and its CPUs, unless the task sets others. */
  processes: 256,
  cpus: 1,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes < KB) return `${bytes} bytes`;
  return bytes < MB ? `${+(bytes / KB).toFixed(1)} KB` : `${+(bytes / MB).toFixed(1)} MB`;
}
