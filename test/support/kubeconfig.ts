import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, writeFiles } from "./scratch.js";

export const EXEC_V1 = "client.authentication.k8s.io/v1";

/** A plugin that answers with these statuses in turn, and then keeps to the last. It notes what each run is told. */
export function credentialPlugin(...statuses: object[]) {
  const dir = writeFiles(scratch(), {
    told: "",
    plugin: `#!${process.execPath}
const fs = require("node:fs");
const [log, statuses] = [__dirname + "/told", ${JSON.stringify(statuses)}];
const status = statuses[fs.readFileSync(log, "utf8").split("\\n").length - 1] ?? statuses.at(-1);
const info = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
const told = { info, args: process.argv.slice(2), own: process.env.OWN, terminal: require("node:tty").isatty(0) };
fs.appendFileSync(log, JSON.stringify(told) + "\\n");
console.log(JSON.stringify({ kind: info.kind, apiVersion: info.apiVersion, status }));
`,
  });
  const command = join(dir, "plugin");
  chmodSync(command, 0o755);
  const lines = () => readFileSync(join(dir, "told"), "utf8").split("\n").slice(0, -1);
  return {
    dir,
    exec: { apiVersion: EXEC_V1, command, interactiveMode: "IfAvailable" },
    told: () => lines().map((line) => JSON.parse(line)),
  };
}
