import { z } from "zod";
import { programSchema } from "../agent/inside/program.js";
import { configSchemaForEditors } from "../run/config.js";
import { distractorSchema, taskSchema } from "../task/schema.js";

/** The JSON Schemas of the files that users write, by their names in schemas/. */
export function jsonSchemas(): Record<string, object> {
  // Draft 7 is the one that every editor's YAML support reads.
  const of = (title: string, schema: z.ZodType) => ({
    title,
    ...z.toJSONSchema(schema, { io: "input", target: "draft-7" }),
  });
  return {
    "task.schema.json": of("A trap-orchestrate task.yaml", taskSchema),
    "distractor.schema.json": of("A trap-orchestrate distractor.yaml", distractorSchema),
    "config.schema.json": of("A trap-orchestrate --config file", configSchemaForEditors),
    "agent.schema.json": of("A trap-orchestrate agent.yaml", programSchema),
  };
}
