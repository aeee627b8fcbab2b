import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { jsonSchemas } from "../../src/authoring/json-schemas.js";
import { packagePath } from "../../src/package.js";

const published = (name: string) => JSON.parse(readFileSync(packagePath(`schemas/${name}`), "utf8"));

test.each(Object.entries(jsonSchemas()))("schemas/%s is what scripts/schemas.mjs writes", (name, schema) => {
  expect(published(name)).toEqual(schema);
});

test.each([1, 2])("an editor asks for no field of version %i that has a default", (version) => {
  const { required, properties } = published("task.schema.json").oneOf[version - 1];
  expect(properties.schema_version.const).toBe(version);
  expect(required).toEqual(["schema_version", "tests", "metadata"]);
  expect(properties.tests.required).toEqual(version === 1 ? ["public"] : undefined);
  expect(properties.limits.required).toBeUndefined();
});
