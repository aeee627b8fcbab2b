import { z } from "zod";
import { ACTIONS } from "../../episode/action.js";
import type { Json, Tool } from "../../model/formats/format.js";
import { defined, objectOf, objectsIn } from "../../model/formats/parts.js";

/** The actions, as a model is offered them. The episode checks each call, so that a bad one costs a step. */
export const TOOLS: Tool[] = Object.entries(ACTIONS).map(([name, fields]) => {
  const { description, ...parameters } = plainSchema(z.toJSONSchema(fields));
  return { name, description: String(description), parameters };
});

/**
 * One plain type for each value, and no bounds. Some servers leave a value as text when its schema is a choice of types,
 * and those that compile schemas to a grammar choke on large bounds.
 */
function plainSchema(schema: Json): Json {
  const [first] = objectsIn(schema.anyOf);
  if (first) return defined({ ...plainSchema(first), description: schema.description ?? first.description });
  const { type, description, required, items, properties } = schema;
  const fields = Object.entries(objectOf(properties)).map(([name, each]) => [name, plainSchema(objectOf(each))]);
  return defined({
    type: [type].flat()[0],
    description,
    items: items && plainSchema(objectOf(items)),
    properties: properties && Object.fromEntries(fields),
    required,
  });
}
