import { readFile } from "node:fs/promises";
import { isatty } from "node:tty";
import { execa } from "execa";
import { z } from "zod";
import { parseAs } from "../../schema.js";
import type { ClusterEntry, ExecEntry } from "./kubeconfig.js";

/** Long enough for a person to log in. */
const ANSWER_MS = 300_000;
/** The extension of a cluster that holds settings for its plugin. */
const EXTENSION = "client.authentication.k8s.io/exec";

const text = z.string().nullish();
const statusSchema = z
  .object({
    token: text,
    clientCertificateData: text,
    clientKeyData: text,
    expirationTimestamp: z.iso.datetime({ offset: true }).nullish(),
  })
  .refine(
    (status) => !status.clientCertificateData === !status.clientKeyData,
    "has only one of a certificate and its key",
  )
  .refine(
    (status) => status.token || status.clientCertificateData || status.clientKeyData,
    "has no token and no certificate",
  );

export type Credential = z.output<typeof statusSchema>;

/**
 * A kubeconfig's `exec` program, run as kubectl runs it. The client's own way tells it nothing, and runs it anew for
 * every request unless it gives an expiry.
 */
export class CredentialPlugin {
  #held: Credential | undefined;
  #running: Promise<Credential> | undefined;

  constructor(
    private readonly exec: ExecEntry,
    private readonly cluster: ClusterEntry,
  ) {}

  /** The last one, until it expires or is refused. All who ask meanwhile share one run of the program. */
  async credential(): Promise<Credential> {
    const expiry = this.#held?.expirationTimestamp;
    if (this.#held && (!expiry || Date.parse(expiry) > Date.now())) return this.#held;
    this.#running ??= this.#run().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  /** Call it with a credential that the cluster has refused. */
  forget(credential: Credential): void {
    if (this.#held === credential) this.#held = undefined;
  }

  async #run(): Promise<Credential> {
    const { apiVersion, command, args, env, installHint, interactiveMode, provideClusterInfo } = this.exec;
    const name = `the credential plugin ${command}`;
    const interactive = interactiveMode !== "Never" && isatty(0);
    if (interactiveMode === "Always" && !interactive) throw new Error(`${name} needs a terminal, and stdin is not one`);
    const spec = { interactive, cluster: provideClusterInfo ? await describe(this.cluster) : undefined };
    const result = await execa(command, args ?? [], {
      env: {
        ...Object.fromEntries((env ?? []).map((variable) => [variable.name, variable.value ?? ""])),
        KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion, spec }),
      },
      stdin: interactive ? "inherit" : "ignore",
      // That is where it says how to log in, so it can't wait until the program has ended.
      stderr: interactive ? "inherit" : ["inherit", "pipe"],
      timeout: ANSWER_MS,
      reject: false,
    });
    if (result.code === "ENOENT") throw new Error(`${name} is not installed. ${installHint ?? ""}`.trim());
    if (result.timedOut) throw new Error(`${name} did not answer in ${ANSWER_MS / 1000} s`);
    if (result.failed) {
      const how = result.code ?? result.signal ?? `exit code ${result.exitCode}`;
      throw new Error(`${name} failed with ${how}. ${(result.stderr ?? "").slice(-1000)}`.trim());
    }
    const answer = z.object({
      kind: z.literal("ExecCredential"),
      apiVersion: z.literal(apiVersion),
      status: statusSchema,
    });
    this.#held = parseAs(answer, jsonOf(result.stdout, name), `the answer of ${name}`).status;
    return this.#held;
  }
}

/** The parser's own message would quote the text, which may be a token. */
function jsonOf(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`the answer of ${name} is not JSON`);
  }
}

/** What `provideClusterInfo` asks for. Fields that are empty or false are left out. */
async function describe({ "certificate-authority": path, extensions, ...fields }: ClusterEntry): Promise<object> {
  const all = {
    ...fields,
    "certificate-authority-data": fields["certificate-authority-data"] || (path && (await readFile(path, "base64"))),
  };
  const config = extensions?.find(({ name }) => name === EXTENSION)?.extension ?? null;
  return { ...Object.fromEntries(Object.entries(all).filter(([, value]) => value)), config };
}
