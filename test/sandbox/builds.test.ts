import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { readSource } from "../../src/agent/container/image.js";
import { readProgram } from "../../src/agent/inside/program.js";
import { LIMITS, MB } from "../../src/limits.js";
import { hasFrom, withFrom } from "../../src/sandbox/base-image.js";
import { dockerfileIn, featureOfBuildKit } from "../../src/sandbox/dockerfile.js";
import { SandboxPool } from "../../src/sandbox/pool.js";
import { hashTree } from "../../src/tree/hash.js";
import { readTree } from "../../src/tree/read.js";
import type { Tree } from "../../src/tree/tree.js";
import { usePool } from "../support/engine.js";
import { injectFaults } from "../support/faulty-engine.js";
import { scratch, writeFiles } from "../support/scratch.js";
import { makeTask, treeOf } from "../support/tasks.js";
import { buildAfresh, builds, outputIn } from "./builds.js";

builds("Docker");

const shared = usePool();

it("an engine with no BuildKit says which part of a Dockerfile needs it", async () => {
  await injectFaults({});
  await using pool = await SandboxPool.open();
  await expect(buildAfresh(pool, treeOf({ Dockerfile: "COPY --chmod=700 a /", a: "" }))).rejects.toMatchObject({
    name: "TaskError",
    message: expect.stringMatching(/has COPY --chmod, which needs BuildKit.*without BuildKit/),
  });
});

describe("a Dockerfile", () => {
  it.each([
    ["RUN <<END\nls\nEND", "a here-document"],
    ["RUN cat >a <<-'END'\n\tls\n\tEND", "a here-document"],
    ["run \\\n # why\n --network=none true", "RUN --network"],
    ["FROM --platform=$BUILDPLATFORM a", "the argument BUILDPLATFORM"],
    ["ADD https://example.test/a.git#main /a", "ADD from git"],
    ["# syntax=example.test/own\nFROM a", "the syntax example.test/own"],
    [`ENV A=\${B%.txt}`, "a pattern in a variable"],
    ["# syntax=docker/dockerfile:1\nFROM a\nCOPY --from=b --chown=1 c d", undefined],
    [`RUN echo "a <<B" $((1 <<2)) \${C%.txt} --mount=x\nB`, undefined],
  ])("%j needs BuildKit for %s", (text, feature) => {
    expect(featureOfBuildKit(text)).toBe(feature);
  });

  it("gets a FROM line below its directives, whatever its here-documents say", () => {
    const context = treeOf({
      Dockerfile: "\ufeff# syntax=a\r\nRUN sqlite3 <<END\r\nSELECT 1\r\nFROM users\r\nEND\r\n",
    });
    expect(hasFrom(context)).toBe(false);
    expect(dockerfileIn(withFrom(context))).toMatch(/^# syntax=a\nARG BASE\nFROM \$BASE\nRUN/);
  });
});

describe("what .dockerignore names", () => {
  const files = {
    ".dockerignore": "\ufeff.*\r\n**/*.key\r\nagent.yaml\r\nDockerfile\r\n",
    ".env": "KEY=1",
    "a/b.key": "",
  };

  it("is left out of an agent's image, and is not even read", async () => {
    const dir = writeFiles(scratch(), { ...files, Dockerfile: "COPY . /app", "a/b.py": "", ".venv/a": "" });
    await execa("mkfifo", [join(dir, ".venv/pipe")]);
    symlinkSync("a/b.py", join(dir, "link"));
    const image = await buildAfresh(shared.pool, readSource(dir) as Tree);
    expect(await outputIn(image, "cd /app; find . ! -type d ! -name Dockerfile | sort")).toBe("./a/b.py\n./link");
  });

  it("is left out of a program's files", () => {
    const yaml = 'schema_version: 1\nversion: "1"\ninstall: "true"\ncommand: "true"\n';
    const dir = writeFiles(scratch(), { ...files, "agent.yaml": yaml, "a/b.py": "" });
    expect([...readProgram(dir, undefined).files.keys()]).toEqual(["a/b.py"]);
  });

  it("is left out of a task's build, and stays in its hash and its workspace", async () => {
    const task = await makeTask({ files: { ...files, Dockerfile: "COPY . /all", "repo/test.key": "" } });
    const paths = [...(task.visible.buildContext?.keys() ?? [])];
    expect(paths.filter((path) => !path.endsWith(".py"))).toEqual(["Dockerfile"]);
    expect(task.visible.repo.has("test.key")).toBe(true);
    expect(task.hash).toBe(hashTree(readTree(task.dir)));
  });
});

describe("an agent's folder", () => {
  const withWeights = (bytes: number) => {
    const dir = writeFiles(scratch(), { Dockerfile: "COPY weights /", weights: "" });
    truncateSync(join(dir, "weights"), bytes);
    return dir;
  };

  it("may be larger than a task's", () => {
    expect(readSource(withWeights(LIMITS.treeBytes + 1))?.has("weights")).toBe(true);
  });

  it("has its large files hashed and sent in parts", async () => {
    const context = readSource(withWeights(3 * MB + 1)) as Tree;
    const whole = new Map([...context].map(([path, file]) => [path, { ...file }]));
    const fresh = readSource(withWeights(3 * MB + 1)) as Tree;
    Object.assign(fresh.get("weights") as object, { read: () => expect.unreachable("it was read whole") });
    expect(hashTree(fresh)).toBe(hashTree(whole));
    expect(await outputIn(await buildAfresh(shared.pool, fresh), "wc -c </weights")).toBe(String(3 * MB + 1));
  });
});
