import type { Files, TaskParts } from "../../support/tasks.js";

export const GO_MOD = "module example.test/m\n\ngo 1.21\n";

/** A Go file. An import may have its name in front, as in `. testing`. */
export function goFile(name: string, imports: string[], body = ""): string {
  const lines = imports.map((each) => `\t${each.replace(/\S+$/, '"$&"')}\n`);
  return `package ${name}\n\nimport (\n${lines.join("")})\n\n${body}\n`;
}

/** A task for the runner `go` on the stock image. */
export function goTask(repo: Files, gold: Files, tests: object, overlay: Files = {}): TaskParts {
  const config = { schema_version: 2, image: "go" };
  return { repo: { "go.mod": GO_MOD, ...repo }, gold, overlay, tests: { runner: "go", ...tests }, config };
}
