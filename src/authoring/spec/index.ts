export { type DraftedSpec, draftSpec } from "./draft.js";
export type { Sources } from "./material.js";
export { modelSpec } from "./model.js";
export { type Bug, type Docs, readDocs, type Support } from "./support.js";
