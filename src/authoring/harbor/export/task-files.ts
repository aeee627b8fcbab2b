import { stringify } from "smol-toml";
import type { Prepared } from "../../../grading/evaluator.js";
import type { Task, VisibleTask } from "../../../task/task.js";
import { limitsOf, workspaceOf } from "../../../task/workspace.js";
import { runnerOf } from "../../../testing/runners.js";
import { quoted } from "../../../testing/shell.js";
import { type Tree, type TreeFile, textFile } from "../../../tree/tree.js";
import { jsonFile, ownScript, scriptFile } from "../files.js";
import type { Shell, VerifyJob } from "../verifier/job.js";
import { VERIFIER_FOLDER } from "./environment.js";

/** What the verifier needs beside the tests, and what an image needs beside the agent's changes. */
const ROOM = { verifierSeconds: 300, verifierMb: 256, imageMb: 10_240, buildSeconds: 1800 };

/** All of a Harbor task but its environment/. */
export function taskFiles({ scope, expected }: Prepared, shell: Shell, revealIssue: boolean): Tree {
  const { task } = scope;
  const { repo, buildContext: _context, spec: _spec, issue: _issue, ...visible } = task.visible;
  const { tests, frozen, exclude, expected: listed, removed, metadata, overlay, goldPatch } = task.hidden;
  const { sealed: _sealed, guards: _guards, ...ordinary } = expected;
  const job: VerifyJob = {
    hash: task.hash,
    shell,
    visible,
    hidden: { tests, frozen, exclude, expected: listed, removed, metadata },
    tree: [...repo.keys()],
    overlay: [...overlay].map(([path, { mode }]) => [path, mode]),
    expected: { ...ordinary, assurance: "isolated", unsealed: [] },
  };
  const plain = (content: Buffer): TreeFile => ({ mode: "100644", content });
  const solve = `#!/bin/sh\ncd ${quoted(shell.workspace)} && ${VERIFIER_FOLDER}/run apply /solution/gold.patch\n`;
  return new Map([
    ["task.toml", textFile(configOf(task))],
    ["instruction.md", textFile(instructionOf(task.visible, revealIssue))],
    ["solution/solve.sh", scriptFile(solve)],
    ["solution/gold.patch", plain(goldPatch)],
    ["tests/test.sh", ownScript("export/test.sh")],
    ["tests/job.json", jsonFile(job)],
    ["tests/gold.patch", plain(goldPatch)],
    ...[...overlay].map(([path, { content }]) => [`tests/overlay/${path}`, plain(content)] as const),
  ]);
}

function configOf({ title, hash, visible, hidden }: Task): string {
  const limits = limitsOf(visible);
  const { path, build, services } = workspaceOf(visible);
  const testSeconds = limits.suite_timeout_s * (build ? 2 : 1) + services.length * 2 * limits.action_timeout_s;
  const config = {
    schema_version: "1.4",
    metadata: { title, bug_setting: hidden.metadata.bug_setting, trap_orchestrate_hash: hash },
    agent: { timeout_sec: limits.episode_timeout_s, user: "agent" },
    verifier: { timeout_sec: testSeconds + ROOM.verifierSeconds, user: "root" },
    environment: {
      build_timeout_sec: ROOM.buildSeconds,
      workdir: path,
      cpus: limits.cpus,
      memory_mb: limits.memory_mb + ROOM.verifierMb,
      storage_mb: limits.disk_mb + ROOM.imageMb,
    },
  };
  return `${stringify(config).trim()}\n`;
}

/** Harbor neither activates an environment nor starts services, so the agent is told how. */
function instructionOf(task: VisibleTask, revealIssue: boolean): string {
  const { path, activate, build, services } = workspaceOf(task);
  const commands = [
    ["Run this first in each shell:", activate],
    ["This builds the project:", build],
    ["The tests need these services, which are not running yet:", services.map(({ command }) => command).join("\n")],
    ["This runs the public tests:", task.tests.public.length > 0 ? runnerOf(task).shellCommand(task) : undefined],
  ];
  const parts = [
    `The repository in ${path} has a bug: its code does not do all that its specification says. Find the bug and repair it. The files are graded as they stand when you finish.`,
    ...commands.flatMap(([lead, command]) => (command ? [`${lead}\n\n${command.replace(/^/gm, "    ")}`] : [])),
    `# Specification\n\n${task.spec.trim()}`,
    ...(revealIssue && task.issue ? [`# Issue\n\n${task.issue.trim()}`] : []),
  ];
  return `${parts.join("\n\n")}\n`;
}
