import { z } from "zod";

/** The things that a sealed run allows only where the gold patch needed them. */
const GRANT_KINDS = [
  // Imports and files on the tests' side.
  "import_installed",
  "import_namespace",
  "import_helper",
  "read_hidden_file",
  "open_frozen_file",
  "follow_link",
  "unpickle",
  "compile_text",
  // Changes that the library makes to the tests' process, or to their classes.
  "set_variable",
  "change_setting",
  "replace_method",
  "replace_runner_code",
  // Questions that show the library what a test expects, and the probes (wrong values) that it is asked about too.
  "forward_operator",
  "own_operator",
  "ask_question",
  "own_question",
  "virtual_instance",
  "equal_anything",
  "answer_with_object",
  "accept_probe",
  "inconsistent_order",
  "alter_copy",
  "keep_unaltered",
  "check_assertion",
] as const;

const namesBy = z.record(z.string(), z.array(z.string()));

/** What a sealed run with the gold patch needed. Every other patch is given the same, and no more. */
export const sealingProfileSchema = z.strictObject({
  /** `subject` names what is allowed, and `site` is the line of the tests where it is. Either may be empty. */
  grants: z.array(z.strictObject({ kind: z.enum(GRANT_KINDS), subject: z.string(), site: z.string() })),
  /** The library's modules that the tests import. Only a package has folders. */
  modules: z.record(z.string(), z.strictObject({ file: z.string(), folders: z.array(z.string()).nullable() })),
  /** A module's `__file__` or `__path__`, by the attribute's dotted name. */
  locations: z.record(z.string(), z.union([z.string(), z.array(z.string())])),
  /** What `import *` brings, by module. */
  exports: namesBy,
  /** The fields that a dataclass compares, by its name. */
  fields: namesBy,
  /** How many requests the tests made of the library. */
  requests: z.int(),
});

export type SealingProfile = z.output<typeof sealingProfileSchema>;
