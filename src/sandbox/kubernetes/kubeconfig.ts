import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve, sep } from "node:path";
import { parse, YAMLError } from "yaml";
import { z } from "zod";
import { codeOf, InputError } from "../../errors.js";
import { fileError } from "../../files.js";
import { parseAs } from "../../schema.js";
import { decodeDocument } from "../../text.js";

// Finds the current context as kubectl does. The client's own loader lets the last file win, refuses a name that two
// files share and a file that is missing or empty, and drops the fields that a credential plugin is told.

const text = z.string().nullish();
const flag = z.boolean().nullish();
const entries = z.array(z.looseObject({ name: text })).nullish();
const fileSchema = z.object({ "current-context": text, contexts: entries, clusters: entries, users: entries });

const contextSchema = z.object({ cluster: z.string().min(1), user: text, namespace: text });

const clusterSchema = z.object({
  server: z.string().min(1),
  "tls-server-name": text,
  "insecure-skip-tls-verify": flag,
  "certificate-authority": text,
  "certificate-authority-data": text,
  "proxy-url": text,
  "disable-compression": flag,
  extensions: entries,
});

const execSchema = z.object({
  apiVersion: z.enum(["client.authentication.k8s.io/v1", "client.authentication.k8s.io/v1beta1"]),
  command: z.string().min(1),
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string().min(1), value: text })).nullish(),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: z.enum(["Never", "IfAvailable", "Always"]).nullish(),
});

/** Its other fields are left to the client. */
const userSchema = z.looseObject({
  "client-certificate": text,
  "client-key": text,
  tokenFile: text,
  exec: execSchema.nullish(),
});

export type ClusterEntry = z.output<typeof clusterSchema>;
export type ExecEntry = z.output<typeof execSchema>;

/** Every path in it is absolute. */
export interface Context {
  namespace: string | undefined;
  cluster: ClusterEntry;
  user: z.output<typeof userSchema>;
}

type File = z.output<typeof fileSchema> & { path: string };

/** That of the files in KUBECONFIG, or else of ~/.kube/config, if they have one. No error quotes a credential. */
export function currentContext(): Context | undefined {
  const paths = process.env.KUBECONFIG?.length
    ? process.env.KUBECONFIG.split(delimiter)
    : [join(homedir(), ".kube/config")];
  const files = paths.filter(Boolean).flatMap((path) => readFile(path) ?? []);
  const name = files.map((file) => file["current-context"]).find(Boolean);
  if (!name) return undefined;
  const [context] = firstEntry(files, "context", name, contextSchema);
  const [cluster, clusterFolder] = firstEntry(files, "cluster", context.cluster, clusterSchema);
  const [user, userFolder] = context.user ? firstEntry(files, "user", context.user, userSchema) : [{}, ""];
  cluster["certificate-authority"] &&= resolve(clusterFolder, cluster["certificate-authority"]);
  for (const key of ["client-certificate", "client-key", "tokenFile"] as const) {
    user[key] &&= resolve(userFolder, user[key]);
  }
  // A bare name is looked for on the PATH.
  if (user.exec?.command.includes(sep)) user.exec.command = resolve(userFolder, user.exec.command);
  return { namespace: context.namespace || undefined, cluster, user };
}

/** Whether to use the pod's own account. Not if KUBECONFIG is set, since another cluster may well be meant. */
export function hasPodAccount(): boolean {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST } = process.env;
  return !KUBECONFIG && !!KUBERNETES_SERVICE_HOST && existsSync("/var/run/secrets/kubernetes.io/serviceaccount/token");
}

function readFile(path: string): File | undefined {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw fileError(path, error);
  }
  return { ...parseAs(fileSchema, yamlOf(bytes, path) ?? {}, path), path };
}

function yamlOf(bytes: Buffer, path: string): unknown {
  try {
    // kubectl reads YAML 1.1, and lets a repeated key pass.
    return parse(decodeDocument(bytes), { version: "1.1", uniqueKeys: false, logLevel: "error" });
  } catch (error) {
    // The parser's own message quotes the file.
    const line = error instanceof YAMLError && error.linePos?.[0].line;
    throw new InputError(`${path}: is not valid YAML${line ? `, at line ${line}` : ""}`);
  }
}

/** The whole entry of the first file that has the name, and that file's folder. */
function firstEntry<T extends z.ZodType>(
  files: File[],
  kind: "context" | "cluster" | "user",
  name: string,
  schema: T,
): [entry: z.output<T>, folder: string] {
  for (const file of files) {
    const [entry, second] = file[`${kind}s`]?.filter((each) => each.name === name) ?? [];
    if (second) throw new InputError(`${file.path}: has two ${kind}s named ${name}`);
    if (entry) return [parseAs(schema, entry[kind] ?? {}, `${file.path}: ${kind} ${name}`), dirname(file.path)];
  }
  throw new InputError(`there is no ${kind} named ${name} in ${files.map(({ path }) => path).join(", ")}`);
}
