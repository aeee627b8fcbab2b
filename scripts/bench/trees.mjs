// Tasks with large trees: 10,000 files and 200 MB.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { formatPatch } from "../../dist/tree/patch/format.js";
import { readTree } from "../../dist/tree/read.js";
import { textFile } from "../../dist/tree/tree.js";
import { BUG, fix, SOURCE, writeFiles, writeTask } from "./workload.mjs";

const FILE_BYTES = 20 * 1024;

/** Writes a task of version 2 whose tree has this many files. All but three are modules of 20 KB, in folders of 20. */
export function writeTreeTask(dir, files) {
  writeTask(dir, { config: { schema_version: 2 } });
  for (let at = 3; at < files; at++) {
    const lines = Array.from({ length: FILE_BYTES / 80 }, (_, line) => {
      const value = createHash("sha256").update(`${at} ${line}`).digest("hex");
      return `VALUE_${String(line).padStart(4, "0")} = "${value}"\n`;
    });
    const path = `repo/lib/part_${Math.floor(at / 400)}/package_${Math.floor(at / 20)}/module_${at}.py`;
    writeFiles(dir, { [path]: lines.join("") });
  }
  return dir;
}

/** Puts a task's tree in an image, and writes `count` tasks that each lay a setup of their own over it. */
export async function writeImageTasks(dir, count, treeTask, images, base) {
  const context = new Map(readTree(treeTask)).set("Dockerfile", textFile("ARG BASE\nFROM $BASE\nCOPY repo /testbed\n"));
  const { reference: image } = await images.build({ kind: "dependencies", context, base, offline: true });
  const buggy = readFileSync(join(treeTask, "repo", SOURCE), "utf8");
  const change = (from, to) => formatPatch(new Map([[SOURCE, textFile(from)]]), new Map([[SOURCE, textFile(to)]]));
  for (let at = 0; at < count; at++) {
    const own = `${buggy}\n\nTASK = ${at}\n`;
    const config = { schema_version: 2, image, workspace: { from_image: "/testbed", setup: "hidden/bug.patch" } };
    writeFiles(writeTask(join(dir, `task-${at}`), { config, withRepo: false }), {
      "hidden/bug.patch": change(buggy, own),
      "hidden/gold.patch": change(own, own.replace(BUG, fix("gold"))),
    });
  }
  return dir;
}
