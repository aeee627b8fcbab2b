import { randomInt } from "node:crypto";
import type { V1Container, V1Pod, V1SecurityContext } from "@kubernetes/client-node";
import { type ContainerSpec, HELPER_CAPABILITIES } from "../backend.js";

export const SANDBOX = "sandbox";

/** The init step fills this folder, and only root can enter it. */
const PRIVATE = "/.trap";
/** Where process 1 lists the pod's users. The runtime links /etc/passwd to this folder. */
const ACCOUNTS = "/etc/trap-accounts";

/** The gate answers each `KNOCK` with `ANSWER` on stderr, and runs the command after `ENTER`. */
export const [KNOCK, ANSWER, ENTER] = ["knock\n", "\x06", "enter\n"];

/** Runs one of the gate's programs with nothing from the sandbox's image. */
const LOAD = `${PRIVATE}/loader --library-path ${PRIVATE}`;
/** The kubelet sets these even with service links off. */
const SERVICE_VARIABLES = ["SERVICE_HOST", "SERVICE_PORT", "SERVICE_PORT_HTTPS", "PORT"]
  .concat(["", "_PROTO", "_PORT", "_ADDR"].map((part) => `PORT_443_TCP${part}`))
  .map((name) => `KUBERNETES_${name}`);

/**
 * A pod is attached to only after it has started, so the command waits behind this gate, or its first output would be
 * lost. If no controller comes, the pod ends. Not bash, which would load the image's locale and name-service modules.
 */
const gate = (seconds: number) => `
LC_ALL=C ${LOAD} ${PRIVATE}/timeout ${seconds} ${LOAD} ${PRIVATE}/dash -c '
  while read -r word; do [ "$word" = enter ] && exit; printf "\\6" >&2; done; exit 1' || exit 1
unset PWD ${SERVICE_VARIABLES.join(" ")}
exec "$@"`;

/**
 * Runs its arguments, which take the network down. Then it brings the gate's programs, since the sandbox's image
 * needn't have them and may be hostile. Their loader has no option to ignore that image's preload list, so its copy
 * looks where no file can be.
 */
const INIT = `set -eu
"$@"
for folder in /mnt/folder-*; do chmod 1777 "$folder"; done
chmod 755 ${ACCOUNTS}
cd ${PRIVATE}
chmod 700 .
cp /bin/dash /usr/bin/timeout .
ldd dash timeout | while read -r name arrow path _; do
  if [ "$arrow" = "=>" ]; then cp "$path" "$name"; elif [ -f "$name" ]; then cp "$name" loader; fi
done
LC_ALL=C sed -i 's|/etc/ld.so.preload|/dev/null/_preload|g' loader`;

export interface PodSettings {
  name: string;
  labels: Record<string, string>;
  /** By digest. */
  image: string;
  /** The init step's image is the product's own, as that step alone may change the network. */
  init: { image: string; command: string[] };
  /** That of the spec's shared folder, by digest. */
  sharedImage?: string | undefined;
  /** The labels of the nodes that can run these images. */
  nodeSelector: Record<string, string>;
  runtimeClass: string | undefined;
  /** How long the pod waits for its controller. */
  patienceS: number;
}

/** All the isolation of a container, in the cluster's terms. */
export function podFor(spec: ContainerSpec, settings: PodSettings): V1Pod {
  // A volume that the image declares would be a folder on the node with no limit on its size.
  const scratch = { ...Object.fromEntries(spec.image.volumes.map((path) => [path, 1])), ...spec.scratch };
  // The image's own folder belongs to other users than the pod's, so the pod gets an empty one for process 1 to fill.
  if (spec.onDisk) scratch[spec.onDisk.path] = spec.onDisk.mostMb;
  const folders = Object.entries({ ...scratch, [PRIVATE]: 16, [ACCOUNTS]: 1 });
  const mounts = folders.map(([mountPath], at) => ({ name: `folder-${at}`, mountPath }));
  // The init step sees the scratch folders elsewhere, so that none can hide a part of its image.
  const initMounts = mounts.map((mount) =>
    mount.mountPath in scratch ? { ...mount, mountPath: `/mnt/${mount.name}` } : mount,
  );
  const memory = `${spec.memoryMb}Mi`;
  const shared: Partial<V1Container> = {
    workingDir: "/",
    imagePullPolicy: "IfNotPresent",
    // A sandbox mostly waits for its agent, so it reserves little CPU. It reserves all of its memory.
    resources: { requests: { cpu: "100m", memory }, limits: { cpu: `${spec.cpus}`, memory } },
  };
  // Few clusters can mount an image, so each pod copies the folder. That comes after the network is down.
  const copies = spec.shared ? [spec.shared.path] : [];
  const shell = [...LOAD.split(" "), `${PRIVATE}/dash`, "-c"];
  // A pod has no limit on processes of its own. The kernel's is for each user, so each pod has users of its own.
  const users = { TRAP_FIRST_USER: `${4 * randomInt(2 ** 24, 2 ** 28)}`, TRAP_PROCESSES: `${spec.processes}` };
  return {
    metadata: {
      name: settings.name,
      labels: settings.labels,
      annotations: { "cluster-autoscaler.kubernetes.io/safe-to-evict": "false" },
    },
    spec: {
      restartPolicy: "Never",
      terminationGracePeriodSeconds: 0,
      nodeSelector: settings.nodeSelector,
      runtimeClassName: settings.runtimeClass,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      hostname: "sandbox",
      dnsPolicy: "None",
      dnsConfig: { nameservers: ["127.0.0.1"] },
      securityContext: { runAsUser: 0, runAsGroup: 0, seccompProfile: { type: "RuntimeDefault" } },
      volumes: [
        ...folders.map(([path, sizeMb], at) => ({
          name: `folder-${at}`,
          emptyDir: { medium: path === spec.onDisk?.path ? undefined : "Memory", sizeLimit: `${sizeMb}Mi` },
        })),
        ...copies.map(() => ({ name: "shared", emptyDir: {} })),
      ],
      initContainers: [
        {
          ...shared,
          name: "isolate",
          image: settings.init.image,
          command: ["sh", "-c", INIT, "isolate", ...settings.init.command].map(literal),
          securityContext: withOnly(["NET_ADMIN"]),
          volumeMounts: initMounts,
          terminationMessagePolicy: "FallbackToLogsOnError",
        },
        ...copies.map((path) => ({
          ...shared,
          name: "copy",
          image: settings.sharedImage,
          command: ["cp", "-RT", "--preserve=mode,timestamps,links", path, "/mnt/shared"],
          securityContext: withOnly([]),
          volumeMounts: [{ name: "shared", mountPath: "/mnt/shared" }],
          terminationMessagePolicy: "FallbackToLogsOnError",
        })),
      ],
      containers: [
        {
          ...shared,
          name: SANDBOX,
          image: settings.image,
          command: [...shell, gate(settings.patienceS), "gate", ...spec.command].map(literal),
          env: Object.entries({ ...spec.env, ...users }).map(([name, value]) => ({ name, value: literal(value) })),
          securityContext: withOnly(HELPER_CAPABILITIES),
          volumeMounts: [...mounts, ...copies.map((mountPath) => ({ name: "shared", mountPath, readOnly: true }))],
          // This file is on the node's disk, and anyone who can reach it may write to it.
          terminationMessagePath: `${PRIVATE}/termination-log`,
          // The helper ends when its stdin closes, so no pod outlives a controller that is killed.
          stdin: true,
          stdinOnce: true,
        },
      ],
    },
  };
}

function withOnly(add: string[]): V1SecurityContext {
  return { capabilities: { drop: ["ALL"], add }, allowPrivilegeEscalation: false, readOnlyRootFilesystem: true };
}

/** Kubernetes expands $(NAME) in commands and variables, and reads $$ as $. */
function literal(text: string): string {
  return text.replaceAll("$", () => "$$");
}
