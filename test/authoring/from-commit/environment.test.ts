import { join } from "node:path";
import { expect, test } from "vitest";
import { planCommit } from "../../../src/authoring/from-commit/plan.js";
import type { Setup } from "../../../src/authoring/project/ecosystem.js";
import {
  type EnvironmentOptions,
  readEnvironment,
  setupsFor,
} from "../../../src/authoring/project/environment-options.js";
import { Refusal } from "../../../src/authoring/project/refusal.js";
import { isUnselected } from "../../../src/authoring/project/selection.js";
import { InputError } from "../../../src/errors.js";
import { scratch, writeFiles } from "../../support/scratch.js";
import { commitOf, type Edits } from "./repos.js";

const PYTHON = { "a.py": "1", "requirements.txt": "six", "test_a.py": "def test_a(): pass" };
const NODE = {
  "a.js": "1",
  "a.test.js": 'import { test } from "vitest";\ntest("a", () => {});',
  "package.json": JSON.stringify({ engines: { node: ">=22" }, devDependencies: { vitest: "3" } }),
};
const GO = { "a.go": "package a", "a_test.go": "package a", "go.mod": "module a\n\ngo 1.99\n" };

/** The first file is the one that the commit fixes. */
async function setups(parent: Edits, options: EnvironmentOptions): Promise<[Setup, ...Setup[]]> {
  const [path, text] = Object.entries(parent)[0] as [string, string];
  const plan = planCommit(commitOf(parent, { [path]: `${text}\n` }), [], "overt");
  return (await setupsFor(plan, plan.suite, await readEnvironment(options))) as [Setup, ...Setup[]];
}

const dockerfileOf = ({ buildFiles }: Setup) => buildFiles.get("Dockerfile")?.content.toString();
const fileWith = (text: string) => join(writeFiles(scratch(), { Dockerfile: text }), "Dockerfile");

test.each<[EnvironmentOptions, RegExp]>([
  [{ python: "3.12.1" }, /in two parts/],
  [{ python: "3.1" }, /3.8 or later/],
  [{ python: "3.12", image: "mine" }, /can't be given with --image/],
  [{ image: "two words" }, /not the name of an image/],
  [{ image: "" }, /not the name of an image/],
  [{ dockerfile: "absent" }, /absent: no such file/],
])("%j is bad input", async (options, message) => {
  await expect(readEnvironment(options)).rejects.toThrow(InputError);
  await expect(readEnvironment(options)).rejects.toThrow(message);
});

test("a Dockerfile needs an instruction, and --python a Python project", async () => {
  await expect(readEnvironment({ dockerfile: fileWith("# RUN a\n\n") })).rejects.toThrow(/no instructions/);
  await expect(setups(NODE, { python: "3.12" })).rejects.toThrow(/is in JavaScript/);
});

test("--python names the official image, unless the stock image has that release", async () => {
  expect((await setups(PYTHON, { python: "3.13" }))[0].image).toBe("python:3.13-slim");
  expect((await setups(PYTHON, { python: "3.11" }))[0].image).toBeUndefined();
});

test("--image takes the place of the stock image, and nothing that only the stock image has is relied on", async () => {
  const [node] = await setups({ ...NODE, "pnpm-lock.yaml": "lockfileVersion: '9.0'" }, { image: "node:22" });
  expect([node.image, node.notes, dockerfileOf(node)]).toEqual(["node:22", [], expect.stringContaining("pnpm@")]);
  const [go] = await setups(GO, { image: "golang:1.99" });
  expect([go.image, dockerfileOf(go)]).toEqual(["golang:1.99", expect.not.stringContaining("install-go")]);
});

test.each([PYTHON, NODE, { ...NODE, "yarn.lock": "" }, GO])("--dockerfile is the only install: %#", async (files) => {
  const all = await setups(files, { dockerfile: fileWith("RUN mine\n") });
  expect(all.map((setup) => [dockerfileOf(setup), setup.resolve])).toEqual([["RUN mine\n", undefined]]);
});

test("a refusal gives the suite's failure first, and then each other cause once", async () => {
  const [setup] = await setups(PYTHON, {});
  const failure = (step: string, built: boolean, reason: string) => ({ setup: { ...setup, step }, built, reason });
  const failures = [
    failure("Pinned", false, "no solution"),
    failure("Unpinned", true, "a test failed in 0.2s"),
    failure("Newest", true, "a test failed in 0.31s"),
  ];
  expect(new Refusal(failures).message).toBe("a test failed in 0.2s\nPinned didn't help: no solution");
});

test("an id selects the tests that lie in it, and leaves other files alone", () => {
  const ids = ["a.py::Box", "a.py::test_x[1]"];
  const tests = ["a.py::Box::test_a", "a.py::Boxes::test_a", "a.py::test_x[1]", "a.py::test_x[12]", "b.py::test_y"];
  expect(tests.filter((id) => isUnselected(id, ids))).toEqual(["a.py::Boxes::test_a", "a.py::test_x[12]"]);
});
